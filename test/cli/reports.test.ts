import { expect, test } from 'vitest';
import { call, FINISH, report, run, signed } from '../support/goals.ts';
import { until } from '../support/waiting.ts';

test.each([
  [{ status: 'blocked' }, { code: 3, status: 'waiting', reason: 'blocked' }],
  [{ status: 'disputed' }, { code: 3, status: 'waiting', reason: 'disputed' }],
  [{ status: 'waiting' }, { code: 3, status: 'waiting', reason: 'blocked' }],
  [
    { status: 'waiting', until: '1h' },
    { code: 3, status: 'waiting', reason: 'until' },
  ],
  [{ status: 'pause' }, { code: 4, status: 'paused' }],
])('after the report %j, no further call is made', async (content, expected) => {
  const scratch = await signed();
  const ending = await run(scratch, report({ ...content, reason: 'I need the key' }));
  expect(ending).toMatchObject({ ...expected, detail: expect.stringContaining('I need the key') });
  expect(await call(scratch, 'run')).toMatchObject(expected);
  expect(scratch.briefings).toHaveLength(1);
});

test('a note reaches the same agent once', async () => {
  const scratch = await signed();
  await run(scratch, report({ status: 'blocked' }), 'true', FINISH);
  expect((await call(scratch, 'resume', '--note', 'Use the blue key')).status).toBe('done');
  expect(scratch.briefings.map((text) => text.includes('Use the blue key'))).toEqual([false, true, false]);
});

test('a declared wait is no stall, spends no time, and is ended by the clock', async () => {
  const scratch = await signed({ 'stall-after': 1 });
  const waiting = await run(scratch, report({ status: 'waiting', until: '200ms' }), FINISH);
  expect(waiting.reason).toBe('until');
  await until(() => Date.now() > Date.parse(waiting.until) + 1000);
  expect((await call(scratch, 'status')).usage).toEqual(waiting.usage);
  expect((await call(scratch, 'run')).status).toBe('done');
});

test('a report that cannot be read waits for a person, since it may have been a plea to stop', async () => {
  const scratch = await signed();
  const ending = await run(scratch, 'echo "blocked: no key" > "$GOALSEAL_REPORT"');
  expect(ending).toMatchObject({ reason: 'blocked', detail: expect.stringContaining('no key') });
});

test('green checks outrank a report', async () => {
  const scratch = await signed();
  expect((await run(scratch, `${FINISH}; ${report({ status: 'blocked' })}`)).status).toBe('done');
});

test('a plea to stop that is spelled a little differently is not ignored', async () => {
  const scratch = await signed();
  expect(await run(scratch, report({ status: 'Paused.' }))).toMatchObject({ status: 'paused', iteration: 1 });
});
