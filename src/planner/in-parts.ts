import { Groups } from './groups.ts';
import type { Meter } from './meter.ts';
import type { Problem } from './problem.ts';
import { AStar } from './search/a-star.ts';
import { has, hasAll, type State } from './state.ts';

/**
 * The cheapest plan, given any plan. Each group of facts is planned alone, as if the others obliged, so the costs add
 * up to a lower bound. If those plans can be woven into one, it is the cheapest. If not, the groups that were in each
 * other's way are joined and planned again (independence detection, Standley, 2010).
 *
 * One search over twenty packages multiplies their choices. This adds them.
 */
export function cheapestPlan(problem: Problem, known: number[], meter: Meter): number[] {
  const groups = new Groups(problem);
  const plans = new Map<number, number[]>();
  for (;;) {
    meter.work(problem.size);
    const shares = new Map([...groups.withWork()].map((group): [number, number[]] => [group, []]));
    for (const action of known) shares.get(groups.ofAction(action))?.push(action);
    for (const [group, share] of shares) {
      if (plans.has(group)) continue;
      // The known plan's share works for the group, so the search only has to beat it.
      const { part, actions } = groups.partFor(group);
      const cheaper = meter.during(() => new AStar(part, problem.costOf(share), meter).cheaperPlan());
      plans.set(group, cheaper?.slice(0, -1).map((action) => actions[action]!) ?? share);
    }
    if (problem.costOf([...plans.values()].flat()) >= problem.costOf(known)) return known;

    const state = problem.start.slice();
    const { woven, stuck } = weave(problem, groups, [...plans.values()], state, meter);
    if (stuck.length === 0) return [...woven, known.at(-1)!];
    for (const [action, fact] of obstacles(problem, stuck, state)) {
      for (const group of groups.join(problem.gives[action]![0]!, fact)) plans.delete(group);
    }
    for (const group of groups.joinSuppliers()) plans.delete(group);
  }
}

/** Takes steps from each plan in turn, as far as they work. A step that removes what another group needs waits. */
function weave(
  problem: Problem,
  groups: Groups,
  plans: number[][],
  state: State,
  meter: Meter,
): { woven: number[]; stuck: number[][] } {
  const demand = new Int32Array(problem.names.length);
  const countDemand = (action: number, change: number): void => {
    for (const fact of problem.needs[action]!)
      if (groups.ofFact(fact) !== groups.ofAction(action)) demand[fact]! += change;
  };
  for (const plan of plans) for (const action of plan) countDemand(action, 1);

  const woven: number[] = [];
  const isReady = (stack: number[]): boolean => stack.length > 0 && hasAll(state, problem.needs[stack.at(-1)!]!);
  const isHarmless = (stack: number[]): boolean =>
    problem.removes[stack.at(-1)!]!.every((fact) => demand[fact] === 0 || !has(state, fact));
  const advance = (stack: number[]): void => {
    const action = stack.pop()!;
    countDemand(action, -1);
    problem.take(state, action);
    woven.push(action);
  };
  for (let stacks = plans.map((plan) => plan.toReversed()); ; ) {
    meter.work(stacks.length);
    const before = woven.length;
    for (const stack of stacks) while (isReady(stack) && isHarmless(stack)) advance(stack);
    stacks = stacks.filter((stack) => stack.length > 0);
    if (woven.length > before) continue;
    const harmful = stacks.find(isReady);
    if (!harmful) return { woven, stuck: stacks.map((stack) => stack.toReversed()) };
    advance(harmful);
  }
}

/** Steps with a fact that they lack: those that no step left will give, or else those of the first step in each plan. */
function obstacles(problem: Problem, stuck: number[][], state: State): [action: number, fact: number][] {
  const lacks = (action: number): [number, number][] =>
    problem.needs[action]!.filter((fact) => !has(state, fact)).map((fact) => [action, fact]);
  const coming = new Set(stuck.flat().flatMap((action) => problem.gives[action]!));
  const forGood = stuck.flat().flatMap((action) => lacks(action).filter(([, fact]) => !coming.has(fact)));
  return forGood.length > 0 ? forGood : stuck.flatMap(([first]) => lacks(first!));
}
