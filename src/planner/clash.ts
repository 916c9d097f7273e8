import type { Meter } from './meter.ts';
import { GOAL, type Problem } from './problem.ts';
import { add, emptyState, has, hasAll, type State } from './state.ts';

/** The table of pairs takes 8 MB at this size. */
const MOST_FACTS = 8192;

/** Two facts that an action on the way to the goal needs at once, and that can never hold at once. */
export interface Clash {
  facts: [number, number];
  action: number;
}

/** A proof that no plan exists which needs no search. Null proves nothing. */
export function clashIn(problem: Problem, meter: Meter): Clash | null {
  if (problem.names.length > MOST_FACTS) return null;
  const { reached, beside } = reachablePairs(problem, meter);
  const lacking = new Set(has(reached, GOAL) ? [] : [GOAL]);
  for (const lacked of lacking) {
    for (const action of problem.givenBy[lacked]!) {
      const needs = problem.needs[action]!;
      for (const fact of needs) {
        meter.work(needs.length);
        if (!has(reached, fact)) lacking.add(fact);
        const other = needs.find((other) => has(reached, other) && !has(beside[fact]!, other));
        if (has(reached, fact) && other !== undefined) return { facts: [fact, other], action };
      }
    }
  }
  return null;
}

/** For each fact, all those that may hold beside it (h², Haslum and Geffner, 2000). It errs only towards "may". */
function reachablePairs(problem: Problem, meter: Meter): { reached: State; beside: State[] } {
  const { names, start, needs, gives } = problem;
  const reached = start.slice();
  const beside = names.map((_, fact) => (has(start, fact) ? start.slice() : emptyState(names.length)));
  const after = emptyState(names.length);
  for (let hasGrown = true; hasGrown; ) {
    hasGrown = false;
    needs.forEach((needed, action) => {
      meter.work(needed.length * after.length);
      after.set(reached);
      for (const fact of needed) for (let word = 0; word < after.length; word++) after[word]! &= beside[fact]![word]!;
      if (!hasAll(after, needed)) return;
      problem.take(after, action);
      for (const fact of gives[action]!) {
        add(reached, fact);
        if (pairUp(beside, fact, after)) hasGrown = true;
      }
    });
  }
  return { reached, beside };
}

/** Whether any of the pairs was new. */
function pairUp(beside: State[], fact: number, others: State): boolean {
  const known = beside[fact]!;
  let isNew = false;
  for (let word = 0; word < others.length; word++) {
    for (let bits = others[word]! & ~known[word]!; bits !== 0; bits &= bits - 1) {
      add(beside[word * 32 + 31 - Math.clz32(bits & -bits)]!, fact);
      isNew = true;
    }
    known[word]! |= others[word]!;
  }
  return isNew;
}
