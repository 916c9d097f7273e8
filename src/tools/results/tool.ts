import { defineTool } from '../tool.ts';
import { restoreInput } from './input.ts';

export const restoreTool = defineTool({
  name: 'restore_tool_result',
  description:
    'Read more of a long result that was cut to a preview, without running it again. ' +
    'offset and limit count characters; a negative offset counts from the end. query finds literal text.',
  input: restoreInput,
  run: async (request, context) => (await import('./restore.ts')).restore(request, context),
});
