import * as z from 'zod';

const text = z.string();
const path = text.refine((value) => !value.includes('\0'));
const amount = z.number();
/** Git's id for the content of each file, by path. */
const fileIds = z.record(path, z.string().regex(/^[\da-f]{40}$/));

// Nothing here is an array of plain values: formatters wrap those at a width of their own.
export const receiptSchema = z.object({
  receipt: z.literal(1),
  slug: text,
  /** `terms` is for reading: its lists are joined into lines, and what is private is taken out. */
  contract: z.object({ digest: text, terms: z.record(text, z.unknown()) }),
  signed: z.object({ by: text, at: text, revision: amount, authenticated: z.literal(false) }),
  criteria: z.array(z.object({ id: text, check: text, strength: text, evidence: text })),
  /** Git's id for the tree of files that was sealed. */
  tree: text,
  masked: z.array(z.object({ iteration: amount, criterion: text, files: text })),
  flaky: z.array(z.object({ test: text, why: z.enum(['signed as flaky', 'failed, and decided nothing']) })),
  adopted: z.array(z.object({ revision: amount, by: text, change: text })),
  /** Null is unknown. */
  cost: z.object({
    iterations: amount,
    seconds: amount,
    tokens: amount.nullable(),
    usd: amount.nullable(),
    summary: text,
  }),
  isolation: z.object({
    agents: z.array(z.object({ name: text, sandboxed: z.boolean(), outwardBlocked: z.boolean() })),
    checks: z.object({ sandbox: text.nullable(), copy: text }),
  }),
  chain: z.object({ events: amount, head: text }),
  /** What the checks were given that git ignores. */
  ignored: z.array(z.object({ path })),
  /** `asLeft` has only those that the agent changed. */
  protected: z.object({ asSigned: fileIds, asLeft: fileIds }),
});

/** What a done goal claims. Anyone can write one, so `verify` takes no verdict from it. */
export type Receipt = z.output<typeof receiptSchema>;
