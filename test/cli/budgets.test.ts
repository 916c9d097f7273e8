import { expect, test } from 'vitest';
import { call, FINISH, goalFile, report, run, signed } from '../support/goals.ts';

const SPENT = { code: 4, status: 'halted', reason: 'budget' };

test('a spent budget holds until a person amends it, and the last permitted iteration can still win', async () => {
  const scratch = await signed({ budget: { iterations: 1 } });
  expect(await run(scratch, 'true', FINISH)).toMatchObject({ ...SPENT, iteration: 1 });

  scratch.write(goalFile({ budget: { iterations: 2 } }));
  expect(await call(scratch, 'resume')).toMatchObject({ ...SPENT, iteration: 1 });
  expect(await call(scratch, 'sign', '--yes')).toMatchObject({
    status: 'halted',
    usage: { iterations: 1 },
    detail: 'The budget was spent, and has been raised.',
    next: expect.stringMatching(/^`goalseal resume \S+` carries on/),
  });
  expect(await call(scratch, 'resume')).toMatchObject({ code: 0, usage: { iterations: 2 } });
});

test('money adds up exactly across restarts, and an overshoot is shown', async () => {
  const scratch = await signed({ budget: { usd: 0.8, tokens: 1000 } });
  await run(scratch, report({ usd: 0.7, tokens: 600, status: 'pause' }), report({ usd: 0.1, tokens: 600 }));
  const ending = await call(scratch, 'resume');
  expect(ending).toMatchObject({ ...SPENT, usage: { iterations: 2, usd: 0.8, tokens: 1200 } });
  expect(ending.cost).toContain('1,200 of 1,000 (200 over)');
});

test('usage that nobody reported is unknown, and a cap on it halts rather than going unheld', async () => {
  const scratch = await signed({ budget: { usd: 5 } });
  const ending = await run(scratch, 'true');
  expect(ending).toMatchObject({ ...SPENT, usage: { iterations: 1, usd: null, tokens: null } });
  expect(ending.cost).toContain('usd unknown');
});

test('time cuts a turn short, and the checks still run', async () => {
  const scratch = await signed({ budget: { time: '2s' } });
  const ending = await run(scratch, `${FINISH}; sleep 600`);
  // On a crowded machine the first checks can use up the time, and then no turn may begin.
  expect(ending).toMatchObject(scratch.has('done.txt') ? { status: 'done', iteration: 1 } : SPENT);
  expect(ending.usage.seconds).toBeGreaterThanOrEqual(2);
});
