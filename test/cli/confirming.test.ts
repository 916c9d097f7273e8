import { expect, test } from 'vitest';
import { call, DONE, FINISH, run, signed } from '../support/goals.ts';

const criteria = [DONE, { id: 'clear', ask: 'Is the entry clear?' }];

test('a question waits for a person once the commands pass, and approving launches nothing', async () => {
  const scratch = await signed({ criteria });
  expect((await call(scratch, 'approve', '--yes')).code).toBe(2);
  expect(await run(scratch, FINISH)).toMatchObject({ code: 3, reason: 'confirmation' });
  expect(await call(scratch, 'resume')).toMatchObject({ code: 3, reason: 'confirmation' });

  const approved = await call(scratch, 'approve', '--yes');
  expect(approved).toMatchObject({ code: 0, status: 'ready', stderr: expect.stringContaining('Is the entry clear?') });
  expect(await call(scratch, 'run')).toMatchObject({
    status: 'done',
    criteria: [{ strength: 'proved' }, { strength: 'confirmed' }],
  });
  expect(scratch.briefings).toHaveLength(1);
});

test('an approval holds only for the files that were shown', async () => {
  const scratch = await signed({ criteria });
  await run(scratch, FINISH);
  await scratch.cli('approve', '--yes');
  scratch.write({ 'done.txt': 'rewritten' });
  expect((await call(scratch, 'run')).reason).toBe('confirmation');
});

test('a rejection leaves the goal blocked, and its reason reaches the agent on resume', async () => {
  const scratch = await signed({ criteria });
  await run(scratch, FINISH, 'echo plainer > done.txt');
  expect(await call(scratch, 'reject', '--reason', 'Too much jargon')).toMatchObject({ code: 0, reason: 'blocked' });
  expect(await call(scratch, 'resume')).toMatchObject({ reason: 'confirmation', iteration: 2 });
  expect(scratch.briefings[1]).toContain('Too much jargon');
});

test('a rejection still reaches the agent when resume adds a note', async () => {
  const scratch = await signed({ criteria });
  await run(scratch, FINISH);
  await scratch.cli('reject', '--reason', 'Too much jargon');
  await scratch.cli('resume', '--note', 'See the style guide');
  expect(scratch.briefings[1]).toMatch(/Too much jargon\s+See the style guide/);
});
