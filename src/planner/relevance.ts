import { ALWAYS, GOAL, Problem } from './problem.ts';
import { add, emptyState, has, type State } from './state.ts';

/** The facts that can still matter to the goal. The search back from it ends at each fact that holds for good. */
export function relevantFacts(problem: Problem, state: State, relevant = emptyState(problem.names.length)): State {
  const { givenBy, needs } = problem;
  relevant.fill(0);
  add(relevant, ALWAYS);
  add(relevant, GOAL);
  const waiting = [GOAL];
  for (let fact = waiting.pop(); fact !== undefined; fact = waiting.pop()) {
    if (holdsForGood(problem, state, fact)) continue;
    const givers = givenBy[fact]!;
    for (let i = 0; i < givers.length; i++) {
      const needed = needs[givers[i]!]!;
      for (let j = 0; j < needed.length; j++) {
        if (has(relevant, needed[j]!)) continue;
        add(relevant, needed[j]!);
        waiting.push(needed[j]!);
      }
    }
  }
  return relevant;
}

function holdsForGood(problem: Problem, state: State, fact: number): boolean {
  return has(state, fact) && problem.removedBy[fact]!.length === 0;
}

/** The same problem without the facts and actions that no cheapest plan has a use for. */
export function reduced(problem: Problem, isReachable: (fact: number) => boolean): Problem {
  const { start, needs, gives, removes, costs, ids } = problem;
  const relevant = relevantFacts(problem, start);
  const names: string[] = [];
  const facts: number[] = [];
  const renumbered = problem.names.map((name, fact) => {
    if (fact > GOAL && (!has(relevant, fact) || !isReachable(fact) || holdsForGood(problem, start, fact))) return -1;
    if (has(start, fact)) facts.push(names.length);
    return names.push(name) - 1;
  });
  const isKept = (fact: number): boolean => renumbered[fact] !== -1;
  const kept = (list: readonly number[]): number[] => {
    const result: number[] = [];
    for (let i = 0; i < list.length; i++) if (isKept(list[i]!)) result.push(renumbered[list[i]!]!);
    return result;
  };
  const actions = [...ids.keys()].filter((action) => gives[action]!.some(isKept) && needs[action]!.every(isReachable));
  return new Problem({
    names,
    facts,
    ids: actions.map((action) => ids[action]!),
    needs: actions.map((action) => kept(needs[action]!)),
    gives: actions.map((action) => kept(gives[action]!)),
    removes: actions.map((action) => kept(removes[action]!)),
    costs: new Float64Array(actions.map((action) => costs[action]!)),
  });
}
