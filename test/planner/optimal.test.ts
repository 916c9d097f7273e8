import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocks, dice, elevator, gripper, logistics, release } from '../../bench/planner/tasks.ts';
import { clashIn } from '../../src/planner/clash.ts';
import { Meter } from '../../src/planner/meter.ts';
import { numbered } from '../../src/planner/problem.ts';
import { solve, type Task } from '../../src/planner/solve.ts';
import { holds } from '../support/property.ts';
import { cheapestCost, replay } from './reference.ts';

const NO_LIMITS = { ms: Infinity, bytes: Infinity, now: () => 0 };
const RUNS = Number(process.env.RUNS ?? 900);

function agreesWithReference(task: Task) {
  const solution = solve(task, NO_LIMITS);
  const cost = cheapestCost(task);
  if (cost === null) return expect(solution.outcome).toBe('impossible');
  expect(clashIn(numbered(task, 1), new Meter(NO_LIMITS))).toBeNull();
  expect(solution).toMatchObject({ outcome: 'planned', cost, optimal: true });
  expect(replay(task, solution.steps)).toBe(cost);
}

/** Some facts are never removed, and actions may use up what they need, since the pruning turns on both. */
function randomTask(seed: number): Task {
  const roll = dice(seed);
  const factCount = 4 + roll(7);
  const removable = 1 + roll(factCount);
  const some = (count: number, among = factCount) => Array.from({ length: count }, () => `f${roll(among)}`);
  const dearest = [1, 2, 4, 20][roll(4)];
  const actions = Array.from({ length: 3 + roll(22) }, (_, n) => {
    const needs = some(roll(4));
    const removes = [...some(roll(3), removable), ...needs.slice(0, seed % 2)];
    return { id: `a${n}`, needs, gives: some(1 + roll(2)), removes, cost: roll(dearest + 1) };
  });
  return { facts: some(roll(4)), want: some(1 + roll(5)), actions };
}

test('on random tasks, the plan works and costs what uniform-cost search finds', () => {
  holds(
    fc.property(fc.noBias(fc.nat()), (seed) => void agreesWithReference(randomTask(seed))),
    RUNS,
  );
});

test('tasks that share nothing cost the sum of their parts', () => {
  const apart = ({ facts, want, actions }: Task, part: number): Task => {
    const own = (names: readonly string[] = []) => names.map((name) => `${part}.${name}`);
    return {
      facts: own(facts),
      want: own(want),
      actions: actions.map(({ id, needs, gives, removes, cost }) => ({
        id: `${part}.${id}`,
        needs: own(needs),
        gives: own(gives),
        removes: own(removes),
        cost,
      })),
    };
  };
  holds(
    fc.property(fc.array(fc.noBias(fc.nat()), { minLength: 6, maxLength: 6 }), (seeds) => {
      const parts = seeds.map((seed, part) => apart(randomTask(seed), part)).filter((part) => cheapestCost(part));
      const [facts, want, actions] = ['facts', 'want', 'actions'].map((key) => parts.flatMap((part) => part[key]));
      const solution = solve({ facts, want, actions }, NO_LIMITS);
      const cost = parts.reduce((sum, part) => sum + cheapestCost(part), 0);
      expect(solution).toMatchObject({ cost, optimal: true });
      expect(replay({ facts, want, actions }, solution.steps)).toBe(cost);
    }),
    Math.ceil(RUNS / 30),
  );
});

test.each([
  ['gripper', (seed) => gripper(seed)],
  ['blocks', (seed) => blocks(5, seed)],
  ['logistics', (seed) => logistics(2, 3, seed)],
  ['elevator', (seed) => elevator(3, seed)],
  ['release', (seed) => release(20, seed)],
])('small %s tasks cost what uniform-cost search finds', (_, generate) => {
  for (const seed of [1, 2, 3, 4]) agreesWithReference(generate(seed));
});
