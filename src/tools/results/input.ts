import * as z from 'zod/mini';

export const restoreInput = z.object({
  id: z.string(),
  offset: z.optional(z.int()),
  limit: z.optional(z.int().check(z.minimum(1))),
  query: z.optional(z.string().check(z.maxLength(1000))),
});

export type RestoreInput = z.infer<typeof restoreInput>;
