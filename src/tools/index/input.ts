import * as z from 'zod/mini';

export const indexInput = z.object({
  action: z.enum(['create', 'append', 'read', 'search']),
  path: z.optional(z.string()),
  query: z.optional(z.string().check(z.maxLength(200))),
});

export type IndexInput = z.infer<typeof indexInput>;
