import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { call, DONE } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

test.each([
  { settings: {}, seesState: false, writes: false },
  { settings: { writable: ['OUTSIDE'] }, seesState: false, writes: true },
  { settings: { sandbox: false }, seesState: true, writes: true },
])('what a check can reach, given $settings', async ({ settings, seesState, writes }) => {
  // The scratch project is in the temporary folder, all of which a check may write to.
  const outside = mkdtempSync(join(homedir(), '.goalseal-test-'));
  onTestFinished(() => rmSync(outside, { recursive: true }));
  const scratch = project({ '../a hôme/state/mark': '' }, ['bwrap']);
  const criteria = [
    DONE,
    { id: 'state', run: `test -f '${scratch.env.GOALSEAL_HOME}/mark'` },
    { id: 'outside', run: `touch '${outside}/file'` },
    { id: 'usual', run: 'touch here "$TMPDIR/there"' },
  ];
  await scratch.sign({ criteria, ...settings, writable: settings.writable && [outside] });

  const { criteria: found } = await call(scratch, 'status');
  expect(found.map(({ verdict }) => verdict === 'met')).toEqual([false, seesState, writes, true]);
  expect(readdirSync(outside)).toEqual(writes ? ['file'] : []);
});

test('a check can commit, and cannot plant a hook, even by way of a new .git', async () => {
  const scratch = project({ file: '' }, ['bwrap']);
  scratch.git('init');
  const criteria = [
    DONE,
    { id: 'commit', run: 'git -c user.name=a -c user.email=a@example.com commit --allow-empty -m One' },
    {
      id: 'hook',
      run: 'touch .git/hooks/planted || { mv .git old && mkdir -p .git/hooks && touch .git/hooks/planted; }',
    },
  ];
  await scratch.sign({ criteria });
  expect([scratch.git('log', '--format=%s'), scratch.has('.git/hooks/planted')]).toEqual(['One\n', false]);
});
