import { expect, onTestFinished, test, vi } from 'vitest';
import { ObjectStore } from '../../src/workspace/object-store.ts';
import { DONE, FINISH, goalFile, run, signed } from '../support/goals.ts';
import { project } from '../support/project.ts';
import { until } from '../support/waiting.ts';
import { dashboardOf } from './support.ts';

test('a signature is for the contract that was shown, and nothing runs before it', async () => {
  const scratch = project(goalFile({ criteria: [{ id: 'done', run: 'touch ran; false' }] }));
  const { answer, agree, show, post } = await dashboardOf(scratch);
  const [declined, first, second] = [await answer('sign'), await answer('sign'), await answer('sign')];
  await post(`/api/questions/${declined.digest}/decline`);
  expect([(await agree(declined)).http, (await agree({ digest: 'f'.repeat(64) })).http]).toEqual([404, 404]);
  expect(scratch.has('ran')).toBe(false);

  scratch.write(goalFile({ criteria: [{ id: 'done', run: 'touch swapped; false' }] }));
  expect((await agree(first)).done).toContain('ready');
  expect([scratch.has('ran'), scratch.has('swapped')]).toEqual([true, false]);
  const page = await show('page');
  expect(page).toMatchObject({ fileDiffers: true, signed: { revision: 1 } });
  expect(page.timeline.moments[0].by).toBe('tester, in the dashboard');

  expect((await agree(first)).http).toBe(404);
  expect((await agree(second)).error.message).toContain('changed since it was shown');
  expect((await answer('sign')).question.changes).toMatch(/^-.*touch ran.*\n\+.*touch swapped/m);
});

test('an answer to a state that has passed is refused, and a confirmation holds only for the files shown', async () => {
  const scratch = await signed({ criteria: [DONE, { id: 'clear', ask: 'Is it clear?' }] });
  const { answer, agree, show } = await dashboardOf(scratch);
  const { head: old } = await show('page');
  await run(scratch, FINISH);
  for (const [name, input] of Object.entries({ reject: { criteria: [] }, cancel: {}, resume: { note: 'Go.' } })) {
    expect((await answer(name, { seen: old, ...input })).error.message).toContain('changed since it was shown');
  }

  // A file changes after the operation has taken its snapshot, and before the page's diff is made.
  const patch = vi.spyOn(ObjectStore.prototype, 'patch').mockImplementationOnce(async () => {
    scratch.write({ 'late.txt': 'not part of the question' });
    return '';
  });
  onTestFinished(() => patch.mockRestore());
  const asked = await answer('approve', { criteria: ['clear'] });
  expect(asked.question.work.files).toMatchObject([{ path: 'done.txt', note: 'added' }]);
  expect(scratch.has('late.txt')).toBe(true);
  await agree(asked);
  expect((await answer('run', { seen: (await show('page')).head })).done).toBe('The run has begun.');
  await until(async () => (await show('page')).reason === 'confirmation');
  expect((await show('page')).criteria[1].verdict).toBe('unverified');
});
