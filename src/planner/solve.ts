import { clashIn } from './clash.ts';
import { cheapestPlan } from './in-parts.ts';
import { Meter, RanOut } from './meter.ts';
import { GOAL, numbered, scaleOf } from './problem.ts';
import { neverTogether, reachableFacts, whyUnreachable } from './reach.ts';
import { reduced } from './relevance.ts';
import { quickPlan } from './search/quick-search.ts';
import { flawsOf, type Limits, type Solution, sentenceFor, type Task } from './task.ts';
import { inDeclaredOrder, trimmed } from './tidy.ts';

export type { Limits, Solution, Task };

/**
 * The cheapest plan. A quick plan is found first: it bounds the search, and is the answer past a limit.
 * Throws a RangeError for a repeated id or a bad cost, which `taskSchema` refuses too.
 */
export function solve(task: Task, limits: Limits): Solution {
  const [flaw] = flawsOf(task.actions);
  if (flaw) throw new RangeError(sentenceFor(flaw));

  const meter = new Meter(limits);
  const scale = scaleOf(task);
  const whole = numbered(task, scale);
  const reachable = reachableFacts(whole);
  if (!reachable.has(GOAL)) return whyUnreachable(whole, reachable);
  const problem = reduced(whole, (fact) => reachable.has(fact));

  const planned = (plan: number[], optimal: boolean): Solution => ({
    outcome: 'planned',
    cost: problem.costOf(plan) / scale,
    // The last step is the one that gives GOAL.
    steps: inDeclaredOrder(problem, plan.slice(0, -1)).map((action) => problem.ids[action]!),
    optimal,
  });
  let quick: number[] | undefined;
  try {
    const found = meter.during(() => quickPlan(problem, meter));
    if (!found) return neverTogether(problem, clashIn(problem, meter));
    quick = trimmed(problem, found);
    const cheapest = cheapestPlan(problem, quick, meter);
    return planned(cheapest === quick ? quick : trimmed(problem, cheapest), true);
  } catch (error) {
    if (!(error instanceof RanOut)) throw error;
    return quick ? planned(quick, false) : { outcome: 'ran_out', of: error.of };
  }
}
