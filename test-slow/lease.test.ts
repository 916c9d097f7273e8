import { expect, test } from 'vitest';
import { call, DONE, FINISH, signed } from '../test/support/goals.ts';
import { HOLD, release, runUntilHeld, STUBBORN, survivors, until } from '../test/support/waiting.ts';

test('a second runner is refused, for the same goal or another in its folder', async () => {
  const scratch = await signed();
  await scratch.sign({ criteria: [DONE] }, 'other');
  const running = await runUntilHeld(scratch, `${HOLD}; ${FINISH}`);
  for (const slug of ['goal', 'other']) {
    expect(await call(scratch, 'run', slug, '--agent-cmd', 'true')).toMatchObject({ code: 2, error: { code: 'busy' } });
  }
  expect(await call(scratch, 'status', 'goal')).toMatchObject({ status: 'running', iteration: 1 });
  release(scratch);
  expect((await running.ending()).status).toBe('done');
  expect(await call(scratch, 'status', 'other')).toMatchObject({ status: 'ready', iteration: 0 });
});

test('of runners that start together, only one calls the agent', async () => {
  const scratch = await signed();
  const agent = scratch.agent(FINISH);
  await Promise.all([1, 2, 3, 4].map(() => scratch.cli('run', '--agent-cmd', agent)));
  expect(scratch.briefings).toHaveLength(1);
  expect(await call(scratch, 'status')).toMatchObject({ status: 'done', iteration: 1 });
});

test('after kill -9 the agent ends, the turn is charged, and only resume carries on', async () => {
  const scratch = await signed();
  const running = await runUntilHeld(scratch, `touch half.txt; ${STUBBORN}`, FINISH);
  running.child.kill('SIGKILL');
  await until(() => survivors(scratch).length === 0);

  const interrupted = { status: 'halted', reason: 'interrupted', usage: { iterations: 1, tokens: null } };
  expect(await call(scratch, 'status')).toMatchObject(interrupted);
  expect(await call(scratch, 'run')).toMatchObject({ code: 4, ...interrupted });
  expect(await call(scratch, 'resume')).toMatchObject({ code: 0, usage: { iterations: 2 } });
  expect(scratch.briefings[1]).toContain('changed half.txt');
  expect((await scratch.cli('verify')).code).toBe(0);
});

test("a dead runner does not hold up another goal, whose work is not laid to the dead one's agent", async () => {
  const scratch = await signed({ scope: ['done.txt'] });
  await scratch.sign({ criteria: [{ id: 'other', run: 'test -f other.txt' }] }, 'other');
  const running = await runUntilHeld(scratch, HOLD, FINISH);
  running.child.kill('SIGKILL');
  await running.ended;
  expect((await call(scratch, 'run', 'other', '--agent-cmd', 'touch other.txt')).status).toBe('done');
  expect((await call(scratch, 'run', 'goal')).reason).toBe('interrupted');
});

test('a write outside the scope does not hide behind a crash', async () => {
  const scratch = await signed({ scope: ['done.txt'] });
  const running = await runUntilHeld(scratch, `touch outside.txt; ${FINISH}; ${HOLD}`);
  running.child.kill('SIGKILL');
  await running.ended;
  expect(await call(scratch, 'resume')).toMatchObject({ code: 4, reason: 'scope' });
  expect((await call(scratch, 'resume')).status).toBe('done');
});
