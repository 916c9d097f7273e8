import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { toolContextOf } from '../src/operations/tools/tool-context.ts';
import { afterEdit, beforeEdit } from '../src/tools/undo/record.ts';
import { direct } from '../test/support/direct.ts';
import { DONE, FINISH, goalFile, report } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';
import { HOLD, release, until } from '../test/support/waiting.ts';
import { ask, barriersIn, button, openGoal, region } from './support/browser.ts';
import { useBrowser } from './support/setting.ts';

const { dashboard } = useBrowser();

async function goalPage(scratch) {
  // A run that the page began is no child of this process, and would outlive a test that fails.
  onTestFinished(() => scratch.cli('stop').then(() => {}));
  const opened = await dashboard(scratch);
  await openGoal(opened.page, 'Make it so.');
  return opened;
}

const becomes = (page: Page, status: string) => page.locator('.title .badge').filter({ hasText: status }).waitFor();

test('a draft is signed with every command shown, and an amendment with its diff', async () => {
  const scratch = project(goalFile({ notify: { run: 'echo told' }, sources: [{ id: 'log', run: 'cat log.txt' }] }));
  const { page } = await goalPage(scratch);
  const shown = await (await ask(page, 'Review and sign…')).innerText();
  for (const command of [DONE.run, 'echo told', 'cat log.txt', 'no sandbox']) expect(shown).toContain(command);
  expect(await barriersIn(page)).toEqual([]);
  await button(page, 'Sign').click();
  await becomes(page, 'Ready');

  scratch.write(goalFile({ budget: { iterations: 3 } }));
  expect(await (await ask(page, 'Review the amendment…')).innerText()).toMatch(
    /^- +run: echo told[\s\S]*^\+ {2}iterations: 3/m,
  );
  await button(page, 'Sign').click();
  await region(page, 'Terms').getByText('revision 2').waitFor();
  expect((await scratch.json('status')).budget.iterations).toBe(3);
});

test('a reply reaches a blocked agent, a rejection sends it back, and a confirmation ends the goal', async () => {
  const goal = await direct({ criteria: [DONE, { id: 'clear', ask: 'Is it clear?' }] });
  await goal.run(report({ status: 'blocked', reason: 'Which rate?' }), FINISH, 'echo plainer > done.txt');
  const { page } = await goalPage(goal.scratch);
  await page.getByLabel('Your reply').fill('The UK rate.');
  expect(await barriersIn(page)).toEqual([]);
  await button(page, 'Reply and resume').click();
  await page.getByLabel('If you reject').fill('Too much jargon.');
  await button(page, 'Reject').click();
  await button(page, 'Reply and resume').click();
  expect(await (await ask(page, 'Review and confirm…')).innerText()).toMatch(/Is it clear\?[\s\S]*\+plainer/);
  await button(page, 'Confirm').click();
  await button(page, 'Run').click();
  await becomes(page, 'Done');
  expect(goal.scratch.briefings.slice(1)).toEqual([
    expect.stringContaining('The UK rate.'),
    expect.stringContaining('jargon'),
  ]);
  expect(goal.events('answered').map(({ actor }) => actor.channel)).toEqual(['web', 'web']);
});

test('an occurrence of a series that waits for an answer is skipped', async () => {
  const goal = await direct({ criteria: [DONE], every: '1h', expires: '2 days' });
  await goal.run(report({ status: 'blocked', reason: 'Which rate?' }));
  const { page } = await goalPage(goal.scratch);
  await button(page, 'Skip this occurrence').click();
  await becomes(page, 'Waiting');
  expect(await goal.scratch.json('status')).toMatchObject({
    reason: 'until',
    detail: expect.stringContaining('skipped'),
  });
  expect(await button(page, 'Skip this occurrence').count()).toBe(0);
});

test('an outward action is approved, stopped half-way, and settled', async () => {
  const send = { id: 'send', run: `echo once >> ../sent; ${HOLD}`, outward: true, rollback: 'Apologise.' };
  const goal = await direct({ criteria: [{ id: 'sent', action: 'send' }], actions: [send] });
  await goal.run();
  const { page } = await goalPage(goal.scratch);
  expect(await (await ask(page, 'Review and approve…')).innerText()).toMatch(
    /cannot be undone[\s\S]*echo once[\s\S]*Apologise/,
  );
  expect(await barriersIn(page)).toEqual([]);
  await button(page, 'Approve').click();
  await button(page, 'Revoke grants and approvals').waitFor();
  expect(goal.log('sent')).toEqual([]);
  await button(page, 'Run').click();
  await until(() => goal.scratch.has('../held'));
  await button(page, 'Stop').click();
  await button(page, 'It happened').click();
  await page.getByRole('button', { name: /^(Run|Resume)$/ }).click();
  await becomes(page, 'Done');
  expect(goal.log('sent')).toEqual(['once']);
});

test('a run is paused, and one that the page resumed outlives the dashboard', async () => {
  const goal = await direct({ criteria: [DONE] });
  const { scratch } = goal;
  const second = `touch ../second; while [ ! -f ../closed ]; do sleep 0.05; done; ${FINISH}`;
  const { page, child } = await goalPage(scratch);
  scratch.launch(['run', 'goal', '--agent-cmd', scratch.agent(HOLD, second)]);
  await until(() => scratch.has('../held'));
  await button(page, 'Pause').click();
  await page.getByText('It will pause when this iteration has finished.').waitFor();
  release(scratch);
  await button(page, 'Resume').click();
  await until(() => scratch.has('../second'));

  child.kill('SIGINT');
  await page.getByText('The dashboard does not answer.').first().waitFor();
  expect(await barriersIn(page)).toEqual([]);
  scratch.write({ '../closed': '' });
  await until(() => goal.here.stateOf('goal').standing.status === 'done' && !goal.here.stateOf('goal').leased);
});

test('work is rewound and brought back, one edit is undone, and a stale preview is refused', async () => {
  const goal = await direct({ criteria: [DONE], budget: { iterations: 1 } }, { 'a.txt': 'old\n' });
  const { scratch } = goal;
  await goal.run('echo new > a.txt');
  const { page } = await goalPage(scratch);
  expect(await (await ask(page, 'Rewind…')).innerText()).toContain('change a.txt');
  scratch.write({ 'b.txt': 'mine\n' });
  await button(page, 'Rewind').click();
  expect(await page.getByRole('alert').innerText()).toContain('Files changed since the preview');
  expect(scratch.read('a.txt')).toBe('new\n');

  const context = toolContextOf(goal.here, 'goal');
  await beforeEdit(context, 'call');
  scratch.write({ 'b.txt': 'edited\n' });
  await afterEdit(context, { id: 'call', label: 'write b.txt' });
  for (const [opener, content] of [
    ['Rewind…', 'old\n'],
    ['Undo the rewind', 'new\n'],
  ]) {
    await ask(page, opener);
    await button(page, 'Rewind').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(scratch.read('a.txt')).toBe(content);
  }
  expect(await (await ask(page, 'Undo the last edit…')).innerText()).toMatch(/write b.txt[\s\S]*-edited\s+\+mine/);
  expect(scratch.read('b.txt')).toBe('edited\n');
  await button(page, 'Take it back').click();
  await button(page, 'Redo…').waitFor();
  expect(scratch.read('b.txt')).toBe('mine\n');

  await ask(page, 'Cancel the goal…');
  await button(page, 'Cancel the goal').click();
  await becomes(page, 'Cancelled');
});

test("a spent budget shows the agent's last words, and offers to resume only once it is raised", async () => {
  const goal = await direct({ criteria: [DONE], budget: { iterations: 1 } });
  await goal.run('echo The database is down.', FINISH);
  const { page } = await goalPage(goal.scratch);
  const request = region(page, 'What it waits for');
  expect(await request.innerText()).toMatch(/The database is down[\s\S]*iteration 1[\s\S]*raise it/);
  expect(await button(page, 'Resume').count()).toBe(0);
  expect(await barriersIn(page)).toEqual([]);

  goal.scratch.write(goalFile({ budget: { iterations: 2 } }));
  await ask(page, 'Review the amendment…');
  await button(page, 'Sign').click();
  await button(page, 'Resume').waitFor();
  expect(await request.innerText()).not.toContain('raise it');
  await button(page, 'Resume').click();
  await becomes(page, 'Done');
});

test('a dispute is settled by adopting the changed test that was shown', async () => {
  const goal = await direct({ criteria: [{ id: 'tests', run: 'sh test/a.sh' }] }, { 'test/a.sh': 'false\n' });
  await goal.run(`echo true > test/a.sh; ${report({ status: 'disputed', reason: 'The test is wrong.' })}`);
  const { page } = await goalPage(goal.scratch);
  expect(await (await ask(page, 'Review the changed tests…')).innerText()).toMatch(/-false\s+\+true/);
  await button(page, 'Adopt').click();
  await button(page, 'Run').click();
  await becomes(page, 'Done');
});
