import { expect, test } from 'vitest';
import { mermaidView } from '../../src/cli/views/plan.ts';
import { plan } from '../../src/operations/planning/plan.ts';
import { run } from '../../src/operations/running/run.ts';
import { rewind } from '../../src/operations/steering/rewind.ts';
import { direct } from '../support/direct.ts';

const PACKED = { id: 'packed', run: 'test -f pack' };
const BUILD = { id: 'build', run: 'touch built', gives: ['built'] };
const PACK = { id: 'pack', run: 'touch pack', needs: ['built'], gives: ['packed'] };
const causes = (goal) => goal.events('planned').map(({ plan: made }) => made.cause);

test('with no agent, the plan goes round a step that fails and one whose effect does not appear', async () => {
  const actions = [
    { ...BUILD, id: 'cached', run: 'exit 3', cost: 0 },
    BUILD,
    { ...PACK, id: 'hollow', run: 'true', cost: 0.5 },
    PACK,
  ];
  const goal = await direct({ criteria: [PACKED], actions, 'stall-after': 1 });
  const outlook = plan(goal.here);
  expect(outlook).toMatchObject({ cost: 0.5, fallbacks: [{ failed: 'cached', steps: ['build', 'hollow'] }, {}] });
  expect(mermaidView(outlook)).toContain('s0 -->|"built"| s1');

  expect(await goal.run()).toMatchObject({ status: 'done', agent: 'none' });
  expect(goal.steps()).toEqual(['cached', 'build', 'hollow', 'pack']);
  expect(causes(goal)).toEqual(['there was no plan', 'cached failed: exit 3', 'hollow failed: it did not give packed']);
});

test('with no way left it halts and names the fact; a failure then costs more, visibly', async () => {
  const goal = await direct({ criteria: [PACKED], actions: [{ ...BUILD, run: 'test -f ../mended' }, PACK] });
  const { reason, detail } = await goal.run();
  expect([reason, detail]).toEqual(['stalled', expect.stringContaining('Nothing gives "built"')]);
  goal.scratch.write({ '../mended': '' });
  await goal.sign({ criteria: [PACKED], actions: [{ ...BUILD, run: 'test -f ../mended' }, PACK] });
  const [build] = plan(goal.here).steps;
  expect(build).toMatchObject({ declared: 1, learned: { runs: 1, successes: 0 } });
  expect(build?.cost).toBeGreaterThanOrEqual(2);
  expect(await goal.resume()).toMatchObject({ status: 'done' });
  expect(causes(goal).at(-1)).toBe('the goal was amended');
});

test('an agent mends what a command failed on, with its output, and takes a task', async () => {
  const actions = [
    { ...BUILD, run: 'test -f mended || { echo "error: no screws"; exit 1; }' },
    { ...PACK, run: undefined, task: 'Pack it with care.' },
  ];
  const goal = await direct({ criteria: [PACKED], actions });
  expect(await goal.run('touch mended', 'touch pack')).toMatchObject({ status: 'done' });
  expect(goal.steps()).toEqual(['build', 'agent', 'build', 'pack']);
  expect(goal.scratch.briefings).toEqual([expect.stringContaining('no screws'), expect.stringContaining('with care')]);
});

test('a fact that changes underneath brings a new plan, and a rewind takes given facts back', async () => {
  const criteria = [PACKED, { id: 'built', run: 'test -f built' }];
  const goal = await direct({ criteria, actions: [BUILD, PACK] });
  const once = () => run(goal.here, { ...goal.base, through: 'iteration' });
  expect(await once()).toMatchObject({ status: 'ready', iteration: 1 });
  goal.scratch.git('init');
  goal.scratch.git('clean', '-f', 'built');
  expect(await goal.run()).toMatchObject({ status: 'done' });
  expect(causes(goal).at(-1)).toBe('built no longer holds, and pack needs it');

  const other = await direct({ criteria: [PACKED], actions: [BUILD, PACK] });
  await run(other.here, { ...other.base, through: 'iteration' });
  await rewind(other.here, { ...other.base, to: 'start' });
  expect(plan(other.here).steps.map(({ action }) => action)).toEqual(['build', 'pack']);
});

test('an ignored file that a signed command made counts under the seal', async () => {
  const actions = [{ id: 'pack', run: 'touch pack', gives: ['packed'] }];
  const goal = await direct({ criteria: [PACKED], actions }, { '.gitignore': 'pack\n' });
  expect(await goal.run()).toMatchObject({ status: 'done' });
});

test.each([
  [{ actions: [{ ...PACK, needs: ['biult'] }, BUILD] }, /names biult, which is no criterion and which no action gives/],
  [{ actions: [BUILD, BUILD] }, /is used twice/],
  [{ criteria: [{ id: 'x', action: 'nothing' }] }, /is not the id of any action/],
  [{ every: '1 day' }, /needs an end/],
  [{ every: '0 7 * * *', expires: '2 days' }, /needs `timezone:`/],
  [{ every: 'often', expires: '2 days' }, /a length of time such as 1 day, or a cron line/],
  [{ every: '1h', expires: '2031-02-30' }, /must be a date/],
])('%j is refused', async (parts, message) => {
  await expect(direct({ criteria: [PACKED], ...parts })).rejects.toThrow(message);
});
