import * as z from 'zod/mini';

export const DEPTHS = ['quick', 'standard', 'deep'] as const;
export const GRADES = ['high', 'medium', 'low'] as const;
export const QUALITIES = ['primary', 'published', 'informal'] as const;

const texts = z.array(z.string());

/** What a run spent. Null is unknown, and not zero; `partial` makes the figures lower bounds. */
export const costSchema = z.object({
  calls: z.number(),
  seconds: z.number(),
  tokens: z.nullable(z.number()),
  usd: z.nullable(z.number()),
  partial: z.boolean(),
});

export const sourceSchema = z.object({
  /** S1, S2 and so on, within one record. */
  id: z.string(),
  kind: z.enum(['web', 'document', 'decision', 'code', 'memory']),
  /** A URL or a path. */
  place: z.string(),
  title: z.string(),
  /** The day of publication that the source itself claims. */
  date: z.nullable(z.iso.date()),
  readAt: z.iso.datetime(),
  quality: z.enum(QUALITIES),
  /** Of the stored text, in which every quotation was found. */
  digest: z.string().check(z.regex(/^[\da-f]{64}$/)),
});

export const injectionSchema = z.object({ place: z.string(), sign: z.string(), isHidden: z.boolean() });

const evidenceSchema = z.object({ source: z.string(), quote: z.string() });

const findingSchema = z.object({
  /** F1, F2 and so on, best first. */
  id: z.string(),
  claim: z.string(),
  grade: z.enum(GRADES),
  /** The rule that gave the grade. */
  why: z.string(),
  evidence: z.array(evidenceSchema),
});

const contradictionSchema = z.object({
  /** The ids of two findings. */
  sides: z.tuple([z.string(), z.string()]),
  /** Null where it is unresolved. */
  winner: z.nullable(z.string()),
  settledBy: z.enum(['quality', 'recency', 'unresolved']),
});

export const recordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  question: z.string(),
  createdAt: z.iso.datetime(),
  /** The goal whose budget paid for it. */
  goal: z.nullable(z.string()),
  summary: z.string(),
  findings: z.array(findingSchema),
  contradictions: z.array(contradictionSchema),
  /** Those that a finding cites. `sameAs` names an earlier one that it is not independent of. */
  sources: z.array(z.extend(sourceSchema, { sameAs: z.nullable(z.string()) })),
  /** What a model proposed and the runtime threw out. */
  dropped: z.object({ findings: z.number(), quotations: z.number() }),
  /** Whether all that was read passed through the screen, and what that withheld. */
  screened: z.boolean(),
  injections: z.array(injectionSchema),
  /** A cap or a stop ended the run early. `skipped` is what it left undone. */
  truncated: z.boolean(),
  skipped: texts,
  limits: texts,
  method: z.object({
    depth: z.enum([...DEPTHS, 'synthesis']),
    /** Who proposed the findings. Null where they are passages that were only ranked. */
    agent: z.nullable(z.string()),
    subQuestions: texts,
    sourcesRead: z.number(),
    web: z.boolean(),
    /** The records that a synthesis drew on. */
    from: texts,
  }),
  cost: costSchema,
});

export type Depth = (typeof DEPTHS)[number];
export type Grade = (typeof GRADES)[number];
export type Cost = z.infer<typeof costSchema>;
export type Injection = z.infer<typeof injectionSchema>;
export type Evidence = z.infer<typeof evidenceSchema>;
export type Finding = z.infer<typeof findingSchema>;
export type Contradiction = z.infer<typeof contradictionSchema>;
export type SourceEntry = z.infer<typeof sourceSchema>;
/** All its text is outside text. */
export type ResearchRecord = z.infer<typeof recordSchema>;

/** A source with its screened text. */
export interface Source extends SourceEntry {
  text: string;
}
