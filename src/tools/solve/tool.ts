import * as z from 'zod/mini';
import { defineTool } from '../tool.ts';

const facts = z.array(z.string());
const some = z.optional(facts);

export const solveTool = defineTool({
  name: 'solve',
  description: 'The cheapest order of actions from facts to all of want, or why there is none. Default cost: 1.',
  input: z.object({
    facts: some,
    want: facts,
    // A misspelt `needs` that passed in silence would give a plan that does not work.
    actions: z.array(
      z.strictObject({ id: z.string(), needs: some, gives: some, removes: some, cost: z.optional(z.number()) }),
    ),
  }),
  run: async (task) => (await import('./run.ts')).runSolve({ facts: [], ...task }),
});
