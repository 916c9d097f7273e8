import * as z from 'zod/mini';

const tokens = z.optional(z.int().check(z.minimum(1)));
const criterion = z.union([z.string(), z.object({ text: z.string(), run: z.optional(z.string()) })]);

export const createInput = z.strictObject({
  objective: z.string(),
  token_budget: tokens,
  criteria: z.optional(z.array(criterion)),
});

export const updateInput = z.strictObject({
  status: z.optional(
    z.enum(['complete', 'blocked'], 'an agent can set only complete or blocked; the rest is for the user'),
  ),
  evidence: z.optional(z.array(z.object({ criterion: z.string(), result: z.string() })).check(z.maxLength(100))),
  reason: z.optional(z.string()),
  token_budget: tokens,
  ask_user: z.optional(z.enum(['sign', 'approve'])),
});

export type GoalRequest = z.infer<typeof createInput>;
export type GoalUpdate = z.infer<typeof updateInput>;

export const advanceInput = z.strictObject({
  phase: z.enum(['observe', 'orient', 'decide', 'risk', 'act', 'review']),
  goal: z.optional(z.string()),
  document: z.optional(z.looseObject({})),
});

export type Advance = z.infer<typeof advanceInput>;
