import { defineTool } from '../tool.ts';
import { memoryInput } from './input.ts';

export const memoryTool = defineTool({
  name: 'memory',
  description: 'Notes under /memories that outlast this context. Default scope: project. No secrets.',
  input: memoryInput,
  run: async (request, context) => (await import('./commands.ts')).runMemory(request, context),
});
