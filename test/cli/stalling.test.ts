import { expect, test } from 'vitest';
import { call, FINISH, run, signed } from '../support/goals.ts';

test('three iterations without progress halt by default, however busy the agent looks', async () => {
  const scratch = await signed();
  const busy = 'echo $turn > notes.txt; echo Making great progress, step $turn';
  expect(await run(scratch, busy, busy, busy, busy, FINISH)).toMatchObject({
    code: 4,
    reason: 'stalled',
    iteration: 3,
  });
  expect(await call(scratch, 'run')).toMatchObject({ code: 4, reason: 'stalled', iteration: 3 });
  expect(await call(scratch, 'resume')).toMatchObject({ code: 0, iteration: 5 });
});

test('a better number is progress, though the agent says the same every time', async () => {
  const criteria = [{ id: 'size', run: 'cat size.txt', 'at-most': 7 }];
  const scratch = await signed({ criteria, 'stall-after': 1 }, { 'size.txt': '10' });
  const ending = await run(scratch, 'echo $((10 - turn)) > size.txt; echo Working');
  expect(ending).toMatchObject({ status: 'done', iteration: 3 });
});

test('fewer failing tests are progress', async () => {
  const criteria = [{ id: 'tests', run: 'cat result.txt; grep -q "^0 failed" result.txt' }];
  const scratch = await signed({ criteria, 'stall-after': 1 }, { 'result.txt': '3 failed, 1 passed' });
  const ending = await run(scratch, 'echo "$((3 - turn)) failed, $((1 + turn)) passed" > result.txt');
  expect(ending).toMatchObject({ status: 'done', iteration: 3 });
});

test('a stall shows why an agent that keeps failing did nothing', async () => {
  const { detail } = await run(await signed({ 'stall-after': 1 }), 'echo Not logged in; exit 1');
  expect(detail).toContain('The last changed nothing, and said: [exit 1] Not logged in');
});
