import { clashIn } from '../clash.ts';
import type { Meter } from '../meter.ts';
import { GOAL, type Problem } from '../problem.ts';
import { has, type State } from '../state.ts';
import { Heap } from './heap.ts';
import { Moves } from './moves.ts';
import { Relaxation } from './relaxation.ts';
import { Space } from './space.ts';

/** Most tasks have a plan within this many states. For the rest it is worth asking whether they have one at all. */
const PATIENCE = 100;

/** Some plan, soon, or null if there is none: greedy search that runs ahead along each relaxed plan. */
export function quickPlan(problem: Problem, meter: Meter): number[] | null {
  const relaxation = new Relaxation(problem, meter);
  const moves = new Moves(problem, meter);
  const space = new Space(problem.start, meter);
  const open = new Heap(meter);
  const state = problem.start.slice();
  const next = problem.start.slice();
  const visit = (parent: number, action: number, key: number, tie: number): number => {
    const known = space.count;
    const node = space.nodeOf(next, parent, action);
    if (node === known) open.push(node, key, tie);
    return node;
  };

  open.push(0, 0);
  for (let tried = 0; open.size > 0; tried++) {
    if (tried === PATIENCE && clashIn(problem, meter)) return null;
    const node = open.pop();
    space.read(node, state);
    const relaxed = relaxation.planFrom(state);
    if (!relaxed) continue;

    const run = runAhead(problem, state.slice(), relaxed, meter);
    if (run.includes(problem.givenBy[GOAL]![0]!)) return [...space.pathTo(node), ...run];
    for (const action of moves.from(state)) {
      moves.take(state, action, next);
      visit(node, action, relaxed.length, relaxed.includes(action) ? 0 : 1);
    }
    next.set(state);
    let ahead = node;
    run.forEach((action, index) => {
      problem.take(next, action);
      ahead = visit(ahead, action, relaxed.length, -index - 1);
    });
  }
  return null;
}

/** As much of a relaxed plan as really works. A step that removes what another still needs waits as long as it can. */
function runAhead(problem: Problem, state: State, relaxed: number[], meter: Meter): number[] {
  const { needs, removes } = problem;
  const demand = new Int32Array(problem.names.length);
  for (const action of relaxed) for (const fact of needs[action]!) demand[fact]!++;
  const isHarmless = (action: number): boolean =>
    removes[action]!.every((fact) => demand[fact] === (needs[action]!.includes(fact) ? 1 : 0));

  const waiting = new Set(relaxed);
  const run: number[] = [];
  const take = (action: number): void => {
    for (const fact of needs[action]!) demand[fact]!--;
    problem.take(state, action);
    waiting.delete(action);
    run.push(action);
  };
  while (!has(state, GOAL)) {
    meter.work(waiting.size);
    const before = run.length;
    let harmful: number | undefined;
    for (const action of waiting) {
      if (!problem.isWorthTaking(state, action)) continue;
      if (isHarmless(action)) take(action);
      else harmful ??= action;
    }
    if (run.length > before) continue;
    if (harmful === undefined) break;
    take(harmful);
  }
  return run;
}
