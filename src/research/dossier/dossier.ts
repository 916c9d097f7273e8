import * as z from 'zod/mini';
import { costSchema, injectionSchema } from '../records/record.ts';

export const SEED_TYPES = ['symbol', 'file', 'decision', 'url', 'user', 'concept'] as const;
/** Hops from the seed, and new entities from each source in a round. */
export const DEFAULT_REACH = { depth: 2, breadth: 8 };

const ENTITY_TYPES = [...SEED_TYPES, 'commit', 'note'] as const;

/** Each is where it was seen, after the source's name: `index:src/a.ts:3`, `git:1f2e3d4`, `web:https://…`. */
const sources = z.array(z.string());

const nodeSchema = z.object({
  /** The type and the name, as in `file:src/a.ts`. */
  id: z.string(),
  type: z.enum(ENTITY_TYPES),
  name: z.string(),
  /** A title or a doc comment, or empty. */
  about: z.string(),
  /** Hops from the seed. */
  depth: z.number(),
  sources,
});

const edgeSchema = z.object({ from: z.string(), to: z.string(), relation: z.string(), sources });

export const dossierSchema = z.object({
  version: z.literal(1),
  /** The name of its files in memory. */
  id: z.string(),
  seed: z.string(),
  createdAt: z.iso.datetime(),
  /** A cap or a stop ended it before it reached its depth. */
  truncated: z.boolean(),
  /** The first is the seed. */
  nodes: z.array(nodeSchema),
  edges: z.array(edgeSchema),
  /** The ids of the nodes that were found and not yet followed. */
  queued: z.array(z.string()),
  screened: z.boolean(),
  injections: z.array(injectionSchema),
  limits: z.array(z.string()),
  stats: z.object({
    nodes: z.number(),
    edges: z.number(),
    rounds: z.number(),
    /** Entities that a source offered past its share of a round. */
    leftOut: z.number(),
    /** How many nodes each source saw. */
    bySource: z.record(z.string(), z.number()),
    cost: costSchema,
  }),
});

export type SeedType = (typeof SEED_TYPES)[number];
export type DossierNode = z.infer<typeof nodeSchema>;
export type DossierEdge = z.infer<typeof edgeSchema>;
/** All its text is outside text. */
export type Dossier = z.infer<typeof dossierSchema>;
