import { Refusal } from '../../goal/refusal.ts';
import { solve, type Task } from '../../planner/solve.ts';
import { flawsOf, sentenceFor } from '../../planner/task.ts';

/** A server answers nothing else while it searches, so these are well below the command's. */
const LIMITS = { ms: 5000, bytes: 256 * 2 ** 20, now: (): number => performance.now() };

export function runSolve(task: Task): string {
  const [flaw] = flawsOf(task.actions);
  if (flaw) throw new Refusal('bad_input', sentenceFor(flaw), 'Correct it and call solve again.');
  return JSON.stringify(solve(task, LIMITS));
}
