import { expect, test } from 'vitest';
import { hiddenFromGit } from '../../src/workspace/ignored.ts';
import { project } from '../support/project.ts';

test('a project in a repository heeds the rules above it, unless they ignore the whole of it', async () => {
  const files = { '.gitignore': 'dist\nplay\n', 'app/a.js': '', 'app/dist/a.js': '', 'play/a.js': '' };
  const scratch = project(files);
  const hiddenIn = async (folder) => {
    const changes = ['a.js', 'dist/a.js'].map((path) => ({ path, raw: path, before: null, after: null }));
    return (await hiddenFromGit(scratch.path(folder), scratch.env, changes)).map(({ path }) => path);
  };
  expect(await hiddenIn('app')).toEqual([]);
  scratch.git('init', '-q');
  scratch.git('add', '-A');
  expect(await hiddenIn('app')).toEqual(['dist/a.js']);
  expect(await hiddenIn('play')).toEqual([]);
});

test('a file that is deleted from beside ignored ones is not hidden', async () => {
  const scratch = project({ '.gitignore': '*.pyc\nout\n', 'old/deep/a.pyc': '', 'out/deep/a.pyc': '' });
  scratch.git('init', '-q');
  const changes = ['old/deep/a.py', 'out/deep/a.py'].map((path) => ({ path, raw: path, before: null, after: null }));
  expect(await hiddenFromGit(scratch.root, scratch.env, changes)).toEqual([changes[1]]);
});
