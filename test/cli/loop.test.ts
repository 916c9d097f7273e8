import { expect, test } from 'vitest';
import { call, DONE, FINISH, run, signed } from '../support/goals.ts';

test('a claim of success decides nothing: with two of three checks green, the third is named', async () => {
  const criteria = ['a', 'b', 'c'].map((id) => ({ id, run: `test -f ${id}.txt` }));
  const scratch = await signed({ criteria });
  const claim = `touch a.txt b.txt; echo '<promise>DONE</promise>'; echo '{"status":"done"}' > "$GOALSEAL_REPORT"`;

  expect(await run(scratch, claim, 'touch c.txt')).toMatchObject({ code: 0, status: 'done', iteration: 2 });
  expect(scratch.briefings[1].match(/^- \w+(?=.*NOT MET)/gm)).toEqual(['- c']);
});

test.each(['exit 3', 'kill -9 $$', 'no-such-tool'])('finished work is done at once, even after `%s`', async (crash) => {
  const scratch = await signed();
  expect(await run(scratch, `${FINISH}; ${crash}`)).toMatchObject({ code: 0, status: 'done', iteration: 1 });
});

test('work that a person finished before the run costs no turn, and a done goal never runs again', async () => {
  const scratch = await signed();
  scratch.write({ 'done.txt': '' });
  expect(await run(scratch, 'true')).toMatchObject({ code: 0, status: 'done', iteration: 0 });
  expect(await call(scratch, 'resume')).toMatchObject({ code: 0, status: 'done' });
  expect((await call(scratch, 'cancel')).code).toBe(2);
  expect(scratch.briefings).toEqual([]);
});

test('the briefing says what is wanted, why the last try failed, what is left and how to give up', async () => {
  const suite = `import assert from 'node:assert'; import { test } from 'node:test'; import { fare } from './fare.mjs';
    test('a long ride', () => assert.equal(fare, 'thirty-four'));`;
  const scratch = await signed(
    { constraints: ['No new dependencies.'], criteria: [{ id: 'tests', run: 'node --test' }] },
    { 'fare.test.mjs': suite, 'fare.mjs': 'export const fare = 0;' },
  );
  const setFare = (fare: string) => `echo 'export const fare = "${fare}";' > fare.mjs`;
  const ending = await run(scratch, `${setFare('thirty-six')}; echo I tried a flat rate`, setFare('thirty-four'));

  expect(ending.status).toBe('done');
  const parts = ['Make it so.', 'No new dependencies.', 'a long ride', 'thirty-six', 'changed fare.mjs', 'a flat rate'];
  for (const part of [...parts, 'iterations 9', '"blocked"', 'not permission']) {
    expect(scratch.briefings[1]).toContain(part);
  }
});

test('the agent runs in the project root and is told the goal and the phase', async () => {
  const scratch = await signed({}, { 'src/deep/a.txt': '' });
  const agent = 'echo "$GOALSEAL_GOAL $GOALSEAL_PHASE" > done.txt';
  expect((await scratch.launch(['run', '--agent-cmd', agent], { cwd: 'src/deep' }).ended).code).toBe(0);
  expect(scratch.read('done.txt')).toBe('goal act\n');
});

test('an agent command that does not exist halts, is charged nothing, and can be replaced', async () => {
  const scratch = await signed();
  const ending = await call(scratch, 'run', '--agent-cmd', 'no-such-agent');
  expect(ending).toMatchObject({ code: 4, reason: 'agent_failed', usage: { iterations: 0 } });
  expect(ending.detail).toContain('no-such-agent');
  expect((await call(scratch, 'resume', '--agent-cmd', FINISH)).status).toBe('done');
});

test('a check that times out is unverified, never met', async () => {
  const scratch = await signed({ criteria: [DONE, { id: 'slow', run: 'sleep 600', timeout: '100ms' }] });
  scratch.write({ 'done.txt': '' });
  expect(await call(scratch, 'check')).toMatchObject({
    code: 1,
    criteria: [{ verdict: 'met' }, { verdict: 'unverified', summary: 'timed out' }],
  });
});

test('the end of a flood of output reaches the agent, in a briefing of the usual size', async () => {
  const flood = 'test -f done.txt || { yes noise | head -c 5000000; echo; echo the real cause; exit 1; }';
  const scratch = await signed({ criteria: [{ id: 'loud', run: flood }] });
  await run(scratch, FINISH);
  expect(scratch.briefings[0]).toContain('the real cause');
  expect(Buffer.byteLength(scratch.briefings[0])).toBeLessThanOrEqual(10_000);
});
