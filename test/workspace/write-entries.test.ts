import { chmodSync, mkdirSync, readdirSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ObjectStore } from '../../src/workspace/object-store.ts';
import { writeEntries } from '../../src/workspace/write-entries.ts';
import { project } from '../support/project.ts';

function createStore(files) {
  const scratch = project(files);
  const store = new ObjectStore(join(scratch.base, 'store'), scratch.root);
  const createEntry = async (content, mode = '100644') => ({ mode, object: await store.write(content) });
  return { scratch, store, createEntry };
}

const getMode = (scratch, path) => statSync(scratch.path(path)).mode & 0o777;

test('entries are written with their modes, and files and directories replace each other', async () => {
  const { scratch, store, createEntry } = createStore({ key: 'old', file: '', 'directory/a': '', 'locked/a': '' });
  chmodSync(scratch.path('key'), 0o600);
  chmodSync(scratch.path('locked'), 0o555);
  await writeEntries(store, [
    { raw: 'key', after: await createEntry('new', '100755') },
    { raw: 'file/b', after: await createEntry('b'), permissions: 0o640 },
    { raw: 'file', after: null },
    { raw: 'directory', after: await createEntry('key', '120000') },
    { raw: 'directory/a', after: null },
    { raw: 'locked/a', after: await createEntry('a') },
  ]);
  expect(['key', 'file/b', 'locked/a'].map((path) => scratch.read(path))).toEqual(['new', 'b', 'a']);
  expect(['key', 'file/b', 'locked'].map((path) => getMode(scratch, path))).toEqual([0o700, 0o640, 0o555]);
  expect(readlinkSync(scratch.path('directory'))).toBe('key');
  expect(readdirSync(scratch.root).sort()).toEqual(['directory', 'file', 'key', 'locked']);
  chmodSync(scratch.path('locked'), 0o755);
});

test('no file changes if one entry cannot be staged', async () => {
  const { scratch, store, createEntry } = createStore({ a: 'old', b: 'old', c: 'old' });
  const writes = [
    { raw: 'a', after: await createEntry('new') },
    { raw: 'b', after: { mode: '100644', object: '1'.repeat(40) } },
    { raw: 'c', after: null },
  ];
  await expect(writeEntries(store, writes)).rejects.toThrow('none was changed');
  expect(readdirSync(scratch.root).map((name) => scratch.read(name))).toEqual(['old', 'old', 'old']);
});

test('nothing is written or removed through a symbolic link, or over a directory that holds files', async () => {
  const { scratch, store, createEntry } = createStore({ '../outside/a': 'old', 'directory/a': 'old' });
  symlinkSync('../outside', scratch.path('link'));
  const after = await createEntry('new');
  await expect(writeEntries(store, [{ raw: 'link/a', after }])).rejects.toThrow('while link exists');
  await expect(writeEntries(store, [{ raw: 'directory', after }])).rejects.toThrow('while directory/a exists');
  await writeEntries(store, [{ raw: 'link/a', after: null }]);
  expect(scratch.read('../outside/a')).toBe('old');
});

test('the staging directory of a dead process is removed', async () => {
  const { scratch, store } = createStore({});
  mkdirSync(scratch.path('.goalseal-staging-99999999-abcdef'));
  await writeEntries(store, []);
  expect(readdirSync(scratch.root)).toEqual([]);
});
