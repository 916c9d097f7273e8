import { defineTool } from '../tool.ts';
import { planInput } from './input.ts';

export const planTool = defineTool({
  name: 'plan',
  description:
    'Numbered steps that outlast this context. Make one before changing 3 or more files. ' +
    'steps replaces them, add appends, step with status marks one. No arguments: view.',
  input: planInput,
  run: async (request, context) => (await import('./run.ts')).runPlan(request, context).text,
});
