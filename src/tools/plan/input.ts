import * as z from 'zod/mini';

export const STEP_STATUSES = ['pending', 'in_progress', 'completed', 'failed'] as const;

export const planInput = z.object({
  steps: z.optional(z.array(z.string())),
  add: z.optional(z.array(z.string())),
  step: z.optional(z.int()),
  status: z.optional(z.enum(STEP_STATUSES)),
});

export type PlanInput = z.infer<typeof planInput>;
