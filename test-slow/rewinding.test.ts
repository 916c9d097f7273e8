import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, FINISH, goalFile, run, signed } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

const FILES = { 'a.txt': '1\n2\n3\n4\n5\n', 'old.txt': 'old\n', '.gitignore': '.env\n', '.env': 'secret' };

async function afterTwoIterations() {
  const scratch = await signed({}, FILES);
  await run(
    scratch,
    "printf 'one\\n2\\n3\\n4\\n5\\n' > a.txt; rm old.txt",
    `mkdir new; echo new > new/b.txt; ${FINISH}`,
  );
  return scratch;
}

test('diff shows all the work, or that of one iteration, and none of the trail', async () => {
  const scratch = await afterTwoIterations();
  const all = await call(scratch, 'diff');
  expect(all.files).toEqual([
    { path: 'a.txt', change: 'changed' },
    { path: 'done.txt', change: 'added' },
    { path: 'new/b.txt', change: 'added' },
    { path: 'old.txt', change: 'removed' },
  ]);
  expect(all.patch).toContain('-1\n+one\n');
  expect((await call(scratch, 'diff', '--iteration', '1')).files).toMatchObject([
    { path: 'a.txt' },
    { path: 'old.txt' },
  ]);
  expect((await call(scratch, 'diff', '--iteration', '3')).code).toBe(2);
});

test('rewind previews and asks, returns to any iteration or the start, and can be undone', async () => {
  const scratch = await afterTwoIterations();
  const files = () => ['a.txt', 'old.txt', 'new/b.txt'].map((name) => scratch.has(name) && scratch.read(name)[0]);
  expect(await scratch.cli('rewind')).toMatchObject({ code: 2, stderr: expect.stringMatching(/remove +new\/b\.txt/) });
  expect(files()).toEqual(['o', false, 'n']);

  await scratch.cli('rewind', '--to', '1', '--yes');
  expect(files()).toEqual(['o', false, false]);
  await scratch.cli('rewind', '--yes');
  expect(files()).toEqual(['1', 'o', false]);
  await scratch.cli('rewind', '--undo', '--yes');
  expect(files()).toEqual(['o', false, false]);
  expect([scratch.has('new'), scratch.read('.env')]).toEqual([false, 'secret']);
});

test("a person's later edits survive a rewind and its undoing, in the agent's files too", async () => {
  const scratch = await afterTwoIterations();
  scratch.write({ 'a.txt': 'one\n2\n3\n4\nfive\n', 'new/b.txt': 'mine\n', 'mine.txt': 'mine\n' });

  expect(await call(scratch, 'rewind', '--yes')).toMatchObject({ code: 0, kept: ['new/b.txt'] });
  expect(['a.txt', 'new/b.txt', 'mine.txt'].map((name) => scratch.read(name))).toEqual([
    '1\n2\n3\n4\nfive\n',
    'mine\n',
    'mine\n',
  ]);
  scratch.write({ 'mine.txt': 'later\n' });
  await scratch.cli('rewind', '--undo', '--yes');
  expect([scratch.read('a.txt'), scratch.read('mine.txt')]).toEqual(['one\n2\n3\n4\nfive\n', 'later\n']);
});

test("a person's edits between two runs survive a rewind to the start", async () => {
  const scratch = await signed({ 'stall-after': 1 });
  await run(scratch, 'touch first.txt', FINISH);
  scratch.write({ 'mine.txt': 'mine' });
  await scratch.cli('resume');
  await scratch.cli('rewind', '--yes');
  expect(['first.txt', 'done.txt', 'mine.txt'].map((name) => scratch.has(name))).toEqual([false, false, true]);
});

test('a file that was ignored at signing is not deleted when the agent drops the rule', async () => {
  const scratch = await signed({}, FILES);
  await run(scratch, `rm .gitignore; ${FINISH}`);
  await scratch.cli('rewind', '--yes');
  expect([scratch.read('.gitignore'), scratch.read('.env')]).toEqual(['.env\n', 'secret']);
});

test("the project's repository is never touched, and losing it loses no history", async () => {
  const scratch = project({ ...FILES, ...goalFile() });
  scratch.git('init');
  scratch.git('add', 'a.txt', '.gitignore');
  const repository = () => [
    scratch.read('.git/config'),
    scratch.git('ls-files', '--stage'),
    scratch.git('count-objects'),
  ];
  const before = repository();
  await scratch.cli('sign', '--yes');
  await run(scratch, `echo new > a.txt; ${FINISH}`);

  expect(repository()).toEqual(before);
  expect(scratch.git('status', '--porcelain', '-uall')).not.toContain('goal-state.md');
  scratch.git('clean', '-fdx');
  rmSync(scratch.path('.git'), { recursive: true });
  await scratch.cli('rewind', '--yes');
  expect(scratch.read('a.txt')).toBe(FILES['a.txt']);
});

test('a done goal whose work was rewound does not claim that every criterion is met', async () => {
  const scratch = await afterTwoIterations();
  await scratch.cli('rewind', '--yes');
  expect((await call(scratch, 'status')).detail).toContain('rewound');
});
