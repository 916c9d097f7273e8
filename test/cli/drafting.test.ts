import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { call, DONE, FINISH, goalFile } from '../support/goals.ts';
import { project } from '../support/project.ts';

test("new writes a short commented file with checks from the project's stack, and runs none", async () => {
  const scratch = project({ 'package.json': JSON.stringify({ scripts: { test: 'touch ran', lint: 'touch ran' } }) });
  expect(await call(scratch, 'new', 'Past ten km, each km costs 2')).toMatchObject({ code: 0, complete: true });

  const text = scratch.read('goals/past-ten-km-each-km-costs-2/goal.yaml');
  expect(parse(text).criteria).toMatchObject([{ run: 'npm test' }, { run: 'npm run lint' }]);
  expect(text).toMatch(/^# /m);
  expect(text.split('\n').length).toBeLessThan(25);
  expect(scratch.has('ran')).toBe(false);
});

test('new never overwrites a goal', async () => {
  const scratch = project(goalFile());
  const before = scratch.read('goals/goal/goal.yaml');
  expect((await call(scratch, 'new', 'goal', '--objective', 'Something else')).code).toBe(2);
  expect(scratch.read('goals/goal/goal.yaml')).toBe(before);
});

test('start drafts, signs and runs, with the budget given as flags in either spelling', async () => {
  const scratch = project();
  const budget = ['--max-iterations=3', '--time', '10 minutes'];
  const agent = ['--agent-cmd', scratch.agent(FINISH)];
  expect(await call(scratch, 'start', 'Make it so', '--check', DONE.run, '--yes', ...budget, ...agent)).toMatchObject({
    code: 0,
    slug: 'make-it-so',
    status: 'done',
    budget: { iterations: 3, seconds: 600 },
  });
});

test.each([
  ['a control word as the objective', ['clear']],
  ['an empty objective', [' ']],
  ['an unknown flag', ['Make it so', '--max-rounds=3']],
  ['a budget of zero', ['Make it so', '--iterations', '0']],
  ['a time with no unit', ['Make it so', '--time', '30']],
  ['a name that leaves the folder', ['Make it so', '--name', '../out']],
])('start refuses %s and writes nothing', async (_, args) => {
  const scratch = project();
  const refusal = await call(scratch, 'start', ...args, '--check', DONE.run, '--yes', '--agent-cmd', FINISH);
  expect(refusal).toMatchObject({ code: 2, error: { code: 'bad_input' } });
  expect(scratch.has('goals')).toBe(false);
});

test('start with no agent to be found says so before it writes a draft', async () => {
  const scratch = project();
  const { code, error } = await call(scratch, 'start', 'Make it so', '--check', DONE.run, '--yes');
  expect([code, error.next]).toEqual([2, expect.stringContaining('--agent-cmd')]);
  expect(scratch.has('goals')).toBe(false);
});
