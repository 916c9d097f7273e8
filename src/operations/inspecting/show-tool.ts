import * as z from 'zod/mini';
import { defineTool, type Tool } from '../../tools/tool.ts';

const input = z.strictObject({
  view: z.enum(['status', 'list', 'brief', 'trace', 'plan']),
  goal: z.optional(z.string()),
  iteration: z.optional(z.int()),
});

/** A host's sandbox may keep its shell from the ledger, so the commands that only look are a tool too. */
export const showTool: Tool = defineTool({
  name: 'show_goals',
  description: "Read this project's goals. goal: a slug, if several are open. iteration: for trace.",
  input,
  run: async (request, context) => (await import('./show.ts')).show(request, context),
});
