import { readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeFreeFolder } from '../../src/process/folder-lock.ts';
import { ObjectStore } from '../../src/workspace/object-store.ts';
import { retireCopies } from '../../src/workspace/spare-copy.ts';
import { project } from '../support/project.ts';

const many = Object.fromEntries(Array.from({ length: 600 }, (_, at) => [`src/${'long'.repeat(30)}-${at}`, '']));

test("a large project's next goal inherits the copy, with nothing of the last goal's in it", async () => {
  const scratch = project({ ...many, 'Cargo.toml': '', old: '', '../secret/answer': '' });
  const copies = join(scratch.env.GOALSEAL_HOME, 'copies');
  const inodeIn = (name) => statSync(join(copies, name, '1/files/my projét', Object.keys(many)[0])).ino;
  const run = 'cat holdout/answer; mkdir -p target; touch target/built ../beside; exit 1';
  await scratch.sign({ criteria: [{ id: 'first', run, holdout: '../secret' }] }, 'first');
  const inode = inodeIn(readdirSync(copies)[0]);
  await scratch.cli('cancel', 'first', '--yes');
  expect(readdirSync(copies)).toEqual([expect.stringMatching(/^spare-/)]);

  await scratch.sign({ criteria: [{ id: 'second', run: 'test ! -e target -a ! -e holdout -a ! -e old' }] }, 'second');
  expect(inodeIn(readdirSync(copies)[0])).toBe(inode);
  expect(readdirSync(join(copies, readdirSync(copies)[0], '1/files'))).toEqual(['my projét']);
  expect((await scratch.cli('run', 'second', '--agent-cmd', 'rm old')).code).toBe(0);

  const [spare] = readdirSync(copies);
  utimesSync(join(copies, spare), 1e9, 1e9);
  await scratch.cli('gc');
  expect(readdirSync(copies)).toEqual([]);
});

test('a copy in which a check is still running is not handed on', () => {
  const scratch = project({ 'copies/goal/1/index': 'x'.repeat(100_000), 'copies/goal/1/files/a': '' });
  takeFreeFolder(scratch.path('copies/goal'));
  retireCopies(
    scratch.path('copies/goal'),
    scratch.root,
    takeFreeFolder,
    new ObjectStore(scratch.path('store'), scratch.root),
  );
  expect(readdirSync(scratch.path('copies'))).toEqual([]);
});
