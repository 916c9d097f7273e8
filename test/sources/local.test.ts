import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mail, watched } from './support.ts';

test('a failing command is news and a gap; a slow one is only a gap, and holds up no other source', async () => {
  const { look } = watched();
  const { signals, gaps } = await look(
    { run: 'echo down >&2; exit 7' },
    { run: 'echo half; sleep 50', timeout: '200ms' },
  );
  expect(signals).toMatchObject([{ title: expect.stringContaining('Exit code 7'), text: 'down' }]);
  expect(gaps).toEqual([
    { source: 'a', problem: 'the command exited with code 7' },
    { source: 'b', problem: expect.stringContaining('longer than 0.2s') },
  ]);
});

test('a removed file is news, and one that the limit left out is not taken for removed', async () => {
  const { look, scratch } = watched({
    'notes/a.md': 'A',
    'notes/b.md': 'B',
    'notes/deep/c.md': 'C',
    'notes/d.txt': 'D',
  });
  utimesSync(scratch.path('notes/a.md'), 1, 1);
  expect((await look({ files: 'notes/*.md' })).titles).toEqual(['notes/b.md', 'notes/a.md']);
  expect(await look({ files: 'notes/*.md', limit: 1 })).toMatchObject({
    fresh: 0,
    problems: [expect.stringContaining('`limit`')],
  });
  rmSync(scratch.path('notes/a.md'));
  expect((await look({ files: 'notes/*.md' })).titles).toEqual(['notes/a.md was removed']);
  scratch.write({ 'notes/a.md': 'A', 'notes/b.md': '\ufeffB\r\n' });
  expect((await look({ files: 'notes/*.md' })).titles).toEqual(['notes/a.md']);
});

test('a change is seen in a binary file, and in the part of a long one that is not kept', async () => {
  const { look, scratch } = watched();
  for (const mark of ['1', '2']) {
    scratch.write({
      'app/[id]/long.log': `${'a\n'.repeat(90_000)}${mark}${'a\n'.repeat(90_000)}`,
      'app/[id]/image': `\0${mark}`,
    });
    expect((await look({ files: 'app/[id]' })).fresh).toBe(2);
  }
});

test('no link leads out of the named place, and a pipe is not opened', async () => {
  const { look, scratch } = watched({ 'notes/a.md': 'A', 'private/b.md': 'B', '../outside/c.eml': mail('C') });
  const links = {
    'notes/same.md': 'a.md',
    'notes/b.md': '../private/b.md',
    'notes/far': '../../outside',
    swapped: '../outside',
  };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, scratch.path(link));
  execFileSync('mkfifo', [scratch.path('notes/pipe')]);
  const { titles, problems } = await look(
    { files: 'notes' },
    { files: 'swapped/*' },
    { mailbox: 'swapped/c.eml' },
    { feed: 'notes/b.md' },
  );
  expect(titles.sort()).toEqual(['notes/a.md', 'notes/same.md']);
  expect(problems).toEqual(Array(5).fill(expect.stringContaining('is a link')));
  expect((await look({ mailbox: '../outside' })).titles).toEqual(['C']);
});

test('the trail is never read, and dot files and node_modules only if they are named', async () => {
  const { look } = watched({ 'a.md': 'A', '.env': 'B', 'goals/brief/goal-state.md': 'C', 'node_modules/d.md': 'D' });
  expect((await look({ files: '.' })).titles).toEqual(['a.md']);
  expect((await look({ files: '.env' })).titles).toEqual(['.env']);
  for (const files of ['goals/**', 'goals/brief/goal-state.md', '../*/goals/*/*']) {
    expect(await look({ id: 'trail', files })).toMatchObject({ fresh: 0, problems: [expect.any(String)] });
  }
});

test('commits come with their author, time and files, and a range leaves the rest out', async () => {
  const { look, scratch } = watched();
  scratch.git('init', '-q');
  for (const name of ['first', 'sécond']) {
    scratch.write({ [name]: name });
    scratch.git('add', '.');
    scratch.git('commit', '-m', `Add ${name}`);
  }
  const [hash, seconds] = scratch.git('log', '-1', '--format=%H %ct').split(' ');
  expect((await look({ git: 'HEAD~1..HEAD' })).signals).toMatchObject([
    {
      title: 'Add sécond',
      text: 'Author: tester\nFiles: sécond',
      time: Number(seconds) * 1000,
      origins: [{ where: hash }],
    },
  ]);
});
