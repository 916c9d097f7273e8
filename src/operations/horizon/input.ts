import * as z from 'zod/mini';

const text = z.optional(z.string());

export const horizonInput = z.object({
  action: z.enum(['check-in', 'check-out', 'status']),
  goal: text,
  done: text,
  next: text,
  learned: text,
  blocked: text,
  assume: text,
  refute: z.optional(z.int()),
});

export type HorizonInput = z.infer<typeof horizonInput>;
