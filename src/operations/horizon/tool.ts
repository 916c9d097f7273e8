import { defineTool } from '../../tools/tool.ts';
import { horizonInput } from './input.ts';

export const horizonTool = defineTool({
  name: 'horizon',
  description:
    'A long goal with milestones. check-in to begin. check-out to end: it saves the other fields and runs the checks. ' +
    "refute: a false assumption's number.",
  input: horizonInput,
  run: async (input, context) => (await import('./run.ts')).runHorizon(input, context),
});
