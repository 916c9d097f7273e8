import * as z from 'zod/mini';
import { SCOPES } from './paths.ts';

const text = (): z.ZodMiniOptional<z.ZodMiniString<string>> => z.optional(z.string());

export const memoryInput = z.object({
  command: z.enum(['view', 'create', 'str_replace', 'insert', 'delete', 'rename', 'search']),
  scope: z.optional(z.enum(SCOPES)),
  path: text(),
  view_range: z.optional(z.array(z.int())),
  file_text: text(),
  old_str: text(),
  new_str: text(),
  insert_line: z.optional(z.int()),
  insert_text: text(),
  old_path: text(),
  new_path: text(),
  query: text(),
});

export type MemoryInput = z.infer<typeof memoryInput>;
