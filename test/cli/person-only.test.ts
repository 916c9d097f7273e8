import { expect, test } from 'vitest';
import { call, FINISH, GOALSEAL, run, signed } from '../support/goals.ts';
import { HOLD, release, runUntilHeld } from '../support/waiting.ts';

const ANSWERS = ['sign', 'resume', 'approve', 'reject', 'cancel', 'rewind'];

test("every answer is refused in an agent host's shell, where pause and stop still work", async () => {
  const scratch = await signed();
  const asAgent = async (command: string) =>
    JSON.parse((await scratch.launch([command, '--yes', '--json'], { env: { CLAUDECODE: '1' } }).ended).stdout);

  for (const answer of await Promise.all(ANSWERS.map(asAgent))) expect(answer.error.code).toBe('person_only');
  expect((await asAgent('pause')).status).toBe('paused');
  expect((await asAgent('stop')).reason).toBe('stopped');
});

test('an agent that clears its variables still cannot sign a goal of its own', async () => {
  const scratch = await signed();
  const start = `${GOALSEAL} start 'An easier goal' --check 'test -f easy' --agent-cmd true --yes --json`;
  await run(scratch, `env -i PATH="$PATH" GOALSEAL_HOME="$GOALSEAL_HOME" ${start} > ../answer; ${FINISH}`);
  expect(JSON.parse(scratch.read('../answer')).error.code).toBe('person_only');
});

test("nobody can answer during the goal's turn", async () => {
  const scratch = await signed();
  const running = await runUntilHeld(scratch, `${HOLD}; ${FINISH}`);
  for (const answer of await Promise.all(ANSWERS.map((command) => call(scratch, command, 'goal', '--yes')))) {
    expect(answer).toMatchObject({ code: 2, error: { code: 'busy' } });
  }
  release(scratch);
  expect((await running.ending()).status).toBe('done');
});
