import { count } from '../../goal/text.ts';
import type { Solution } from '../../planner/task.ts';
import { paint } from '../terminal/output.ts';

const inline = (text: string): string => text.replaceAll('\n', '\\n');

export function solutionView(solution: Solution): string {
  if (solution.outcome === 'impossible') return `No plan exists. ${inline(solution.explanation)}`;
  if (solution.outcome === 'ran_out') {
    return `Ran out of ${solution.of} before finding a plan. There may still be one: raise --${solution.of}.`;
  }
  const { steps, cost, optimal } = solution;
  if (steps.length === 0) return 'Nothing to do: all that is wanted already holds.';
  const width = String(steps.length).length;
  const proof = optimal ? 'No plan is cheaper.' : 'Not proved the cheapest: raise --time or --memory.';
  return [
    ...steps.map((id, index) => `${String(index + 1).padStart(width)}. ${inline(id)}`),
    `${paint('bold', `Cost ${cost}`)} in ${count(steps.length, 'step')}. ${proof}`,
  ].join('\n');
}
