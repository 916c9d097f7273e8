import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Database } from '../src/ledger/database.ts';
import { call, FINISH, GOALSEAL, run, signed } from '../test/support/goals.ts';
import { HOLD, release, runUntilHeld, STUBBORN, survivors } from '../test/support/waiting.ts';

const STOPPED = { status: 'halted', reason: 'stopped' };

test.each([
  ['the stop command', (scratch) => scratch.cli('stop')],
  ['Ctrl-C', (_, runner) => runner.kill('SIGINT')],
  ['SIGHUP', (_, runner) => runner.kill('SIGHUP')],
  ['goals/STOP', (scratch) => scratch.write({ 'goals/STOP': '' })],
])('%s ends an agent and descendants that ignore signals, and wins over green checks', async (_, stop) => {
  const scratch = await signed();
  const running = await runUntilHeld(scratch, `${FINISH}; ${STUBBORN}`);
  expect(survivors(scratch)).toHaveLength(3);
  await stop(scratch, running.child);

  expect(await running.ending()).toMatchObject({ code: 4, ...STOPPED, usage: { iterations: 1 } });
  expect(survivors(scratch)).toEqual([]);
  expect(scratch.read('goals/goal/goal-state.md')).toContain('halted (stopped)');
});

test.each([
  ['a folder', (path) => mkdirSync(path)],
  ['a broken link', (path) => symlinkSync('nowhere', path)],
])('%s named goals/STOP bars a run and a resume, and clearing it resumes nothing', async (_, make) => {
  const scratch = await signed();
  make(scratch.path('goals/STOP'));
  expect(await run(scratch, FINISH)).toMatchObject({ code: 4, ...STOPPED });
  expect(await call(scratch, 'resume')).toMatchObject({ code: 4, next: expect.stringContaining('Remove') });
  rmSync(scratch.path('goals/STOP'), { recursive: true });
  expect(await run(scratch, FINISH)).toMatchObject(STOPPED);
  expect(scratch.briefings).toEqual([]);
});

test("a person's pause lets the turn finish and allows no other", async () => {
  const scratch = await signed();
  const running = await runUntilHeld(scratch, `${HOLD}; touch finished.txt`, FINISH);
  expect((await scratch.cli('pause')).code).toBe(0);
  release(scratch);
  expect(await running.ending()).toMatchObject({ code: 4, status: 'paused', iteration: 1 });
  expect(scratch.has('finished.txt')).toBe(true);
  expect((await call(scratch, 'resume')).status).toBe('done');
});

test.each([
  ['pause', { status: 'paused' }],
  ['stop', STOPPED],
])('an agent may %s its own goal', async (command, expected) => {
  const scratch = await signed();
  expect(await run(scratch, `${GOALSEAL} ${command}`)).toMatchObject({ code: 4, iteration: 1, ...expected });
});

test('a cancelled goal keeps its reason and its trail, and never runs', async () => {
  const scratch = await signed();
  expect(await call(scratch, 'cancel', '--reason', 'Not needed')).toMatchObject({ code: 0, status: 'cancelled' });
  expect([(await run(scratch, FINISH)).code, (await call(scratch, 'resume')).code]).toEqual([2, 2]);
  expect(scratch.read('goals/goal/goal-state.md')).toContain('Not needed');
});

test('stop ends the agent of a runner that is suspended', async () => {
  const scratch = await signed();
  const running = await runUntilHeld(scratch, STUBBORN);
  suspend(scratch, running.child);
  expect(await call(scratch, 'stop')).toMatchObject({ code: 0, ...STOPPED });
  expect(survivors(scratch)).toEqual([]);
  running.child.kill('SIGCONT');
  expect(await running.ending()).toMatchObject({ code: 4, ...STOPPED });
});

// Under the ledger's write lock, so that the runner is not caught holding it in a heartbeat.
function suspend(scratch, runner) {
  const database = new Database(scratch.env.GOALSEAL_HOME);
  database.transaction(() => runner.kill('SIGSTOP'));
  database.close();
}
