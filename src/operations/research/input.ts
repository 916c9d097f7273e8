import * as z from 'zod/mini';

export const researchInput = z.object({
  action: z.enum(['gather', 'submit', 'synthesize', 'list', 'ask_web', 'ask_save']),
  id: z.optional(z.string()),
  question: z.optional(z.string()),
  sources: z.optional(z.array(z.string())),
  findings: z.optional(
    z.array(z.object({ claim: z.string(), source: z.string(), quote: z.string(), against: z.optional(z.number()) })),
  ),
});

export type ResearchInput = z.infer<typeof researchInput>;
