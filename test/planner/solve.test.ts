import { expect, test } from 'vitest';
import { gripper, release } from '../../bench/planner/tasks.ts';
import { taskSchema } from '../../src/planner/schema.ts';
import { solve } from '../../src/planner/solve.ts';
import { replay } from './reference.ts';

const NO_LIMITS = { ms: Infinity, bytes: Infinity, now: () => 0 };
const plan = (want, actions, facts = []) => solve({ facts, want, actions }, NO_LIMITS);

/** A clock that moves a millisecond each time that it is read. */
function ticks(ms: number) {
  let time = 0;
  return { ms, bytes: Infinity, now: () => time++ };
}

test.each([
  [0.1, 0.2, 0.3],
  [1.005, 0.07, 1.075],
  [1e-9, 2e-9, 3e-9],
  [1e12, 0.01, 1000000000000.01],
  [undefined, 0, 1],
])('costs of %s and %s sum to exactly %s', (first, second, cost) => {
  const actions = [
    { id: 'a', gives: ['x'], cost: first },
    { id: 'b', needs: ['x'], gives: ['y'], cost: second },
  ];
  expect(plan(['y'], actions)).toEqual({ outcome: 'planned', cost, steps: ['a', 'b'], optimal: true });
});

test('what already holds takes no steps', () => {
  expect(plan(['x'], [{ id: 'a', gives: ['x'], cost: 0 }], ['x'])).toMatchObject({ cost: 0, steps: [] });
});

test('a fact that is both removed and given is given', () => {
  expect(plan(['x', 'y'], [{ id: 'a', gives: ['x', 'y'], removes: ['x'] }], ['x']).steps).toEqual(['a']);
});

test('of two equal ways the first declared is taken, and independent steps keep their order', () => {
  const actions = ['z', 'y', 'x'].flatMap((fact) => [1, 2].map((way) => ({ id: fact + way, gives: [fact] })));
  expect(plan(['x', 'y', 'z'], actions).steps).toEqual(['z1', 'y1', 'x1']);
  expect(plan(['z', 'y', 'x'], actions.toReversed()).steps).toEqual(['x2', 'y2', 'z2']);
});

test('with no plan, it names the fact at the root', () => {
  const actions = [
    { id: 'publish', needs: ['signed'], gives: ['live'] },
    { id: 'sign', needs: ['key'], gives: ['signed'] },
  ];
  const explanation = 'Nothing gives "key", which "sign" needs to give "signed".';
  expect(plan(['live'], actions)).toEqual({ outcome: 'impossible', missing: ['key'], explanation });
});

test('facts that wait for each other are named as a circle', () => {
  const actions = [
    { id: 'cook', needs: ['egg'], gives: ['meal'] },
    { id: 'lay', needs: ['hen'], gives: ['egg'] },
    { id: 'hatch', needs: ['egg'], gives: ['hen'] },
  ];
  const explanation = 'Nothing can give "egg" first: "egg" needs "hen" needs "egg".';
  expect(plan(['meal'], actions)).toEqual({ outcome: 'impossible', missing: ['egg', 'hen'], explanation });
});

test('facts that exclude each other are found out, even after many independent steps', () => {
  const { want, actions } = release(200, 1);
  const toggles = [
    { id: 'open', gives: ['open'], removes: ['shut'] },
    { id: 'shut', gives: ['shut'], removes: ['open'] },
  ];
  const task = { facts: [], want: [...want, 'open', 'shut'], actions: [...actions, ...toggles] };
  expect(solve(task, ticks(500))).toEqual({
    outcome: 'impossible',
    missing: ['open', 'shut'],
    explanation: '"open" and "shut" never hold together, and both are wanted.',
  });
});

test('what one coin cannot buy twice is named, and what two cannot buy thrice is still found out', () => {
  const buy = (item, coin) => ({ id: `${item} for ${coin}`, needs: [coin], removes: [coin], gives: [item] });
  const brew = { id: 'brew', needs: ['tea', 'milk'], gives: ['cup'] };
  expect(plan(['cup'], [buy('tea', 'a'), buy('milk', 'a'), brew], ['a']).explanation).toBe(
    '"tea" and "milk" never hold together, and "brew" needs both.',
  );
  const items = ['tea', 'milk', 'cake'];
  const actions = items.flatMap((item) => [buy(item, 'a'), buy(item, 'b')]);
  expect(plan(items, actions, ['a', 'b'])).toMatchObject({ outcome: 'impossible', missing: [] });
});

test('a hundred packages are proved one by one, not in all their combinations', () => {
  const task = release(1000, 1);
  const solution = solve(task, ticks(500));
  expect(solution).toMatchObject({ optimal: true, cost: replay(task, solution.steps) });
});

test.each([-1, NaN, Infinity])('a cost of %s is refused', (cost) => {
  expect(() => plan([], [{ id: 'a', cost }])).toThrow('actions[0].cost must be a number from 0');
});

test('a repeated id is refused', () => {
  expect(() => plan([], [{ id: 'a' }, { id: 'a' }])).toThrow('actions[1].id repeats the id of actions[0]');
});

test.each([
  ['time', ticks(50)],
  ['memory', { ...NO_LIMITS, bytes: 300_000 }],
])('past the %s limit, a working plan is given, marked as not proved', (_, limits) => {
  const task = gripper(20);
  const solution = solve(task, limits);
  expect(solution).toMatchObject({ outcome: 'planned', optimal: false, cost: replay(task, solution.steps) });
});

test('with no room for any plan, it says what ran out', () => {
  expect(solve(gripper(200), ticks(1))).toEqual({ outcome: 'ran_out', of: 'time' });
  expect(solve(gripper(4), { ...NO_LIMITS, bytes: 100 })).toEqual({ outcome: 'ran_out', of: 'memory' });
});

test('a fact in a file is one fact, however its accents are written', () => {
  const task = taskSchema.parse({ want: ['café'], actions: [{ id: 'brew', gives: ['café'.normalize('NFD')] }] });
  expect(solve(task, NO_LIMITS)).toMatchObject({ steps: ['brew'] });
});
