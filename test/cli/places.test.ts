import { cpSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, FINISH, goalFile, run, signed } from '../support/goals.ts';
import { project } from '../support/project.ts';

async function statusIn(scratch, cwd: string) {
  return JSON.parse((await scratch.launch(['status', '--json'], { cwd }).ended).stdout).status;
}

test('a moved project keeps its history, and a copy of it starts afresh', async () => {
  const scratch = await signed();
  renameSync(scratch.root, scratch.path('../moved'));
  expect(await statusIn(scratch, '../moved')).toBe('ready');

  cpSync(scratch.path('../moved'), scratch.path('../copy'), { recursive: true });
  expect(await statusIn(scratch, '../copy')).toBe('draft');
  expect((await scratch.launch(['run', '--agent-cmd', FINISH], { cwd: '../moved' }).ended).code).toBe(0);
});

test('a project moved to another disk, by copying and deleting, keeps its history', async () => {
  const scratch = await signed();
  cpSync(scratch.root, scratch.path('../far'), { recursive: true });
  rmSync(scratch.root, { recursive: true });
  expect(await statusIn(scratch, '../far')).toBe('ready');
});

test('a worktree, even one inside the project, has a status of its own', async () => {
  const scratch = await signed();
  scratch.git('init');
  scratch.git('add', '.');
  scratch.git('commit', '-m', 'Add the goal');
  scratch.git('worktree', 'add', 'trees/one');
  await scratch.launch(['cancel'], { cwd: 'trees/one' }).ended;
  expect([await statusIn(scratch, '.'), await statusIn(scratch, 'trees/one')]).toEqual(['ready', 'cancelled']);
});

test('the project is found from a package inside it, and looking creates no state', async () => {
  const scratch = project({ ...goalFile(), 'packages/a/package.json': '{}' });
  expect(await statusIn(scratch, 'packages/a')).toBe('draft');
  expect(scratch.has(scratch.env.GOALSEAL_HOME)).toBe(false);
});

test('the slug may be left out only while one goal can be meant', async () => {
  const scratch = project({ ...goalFile({}, 'one'), ...goalFile({}, 'two') });
  expect(await call(scratch, 'status')).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining('one, two') },
  });
  expect(await call(scratch, 'status', 'three')).toMatchObject({ code: 2, error: { code: 'not_found' } });
  await scratch.cli('cancel', 'one');
  expect((await call(scratch, 'status')).slug).toBe('two');
});

test('a goal file that the agent deleted comes back as it was signed', async () => {
  const scratch = await signed({ budget: { iterations: 1, time: '10 minutes', usd: 2.5 }, scope: ['src/**'] });
  expect(await run(scratch, 'rm -r goals')).toMatchObject({ status: 'halted', fileDiffers: false });
  expect(await call(scratch, 'sign', '--yes')).toMatchObject({ code: 0, signed: { revision: 2 } });
});

test('a project stays itself where Node gives the time of the last change as the birth time', async () => {
  const scratch = project({
    '../no-statx.cjs': `const fs = require('node:fs'), real = fs.statSync;
      fs.statSync = (...args) => { const stats = real(...args); return stats && Object.assign(stats, { birthtimeNs: stats.ctimeNs }); };`,
  });
  const start = ['start', 'Make a', '--check', 'test -f a', '--agent-cmd', 'touch a', '--yes'];
  const { code } = await scratch.launch(start, {
    env: { NODE_OPTIONS: `--require "${scratch.path('../no-statx.cjs')}"` },
  }).ended;
  expect(code).toBe(0);
});
