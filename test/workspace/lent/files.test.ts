import { expect, test } from 'vitest';
import { relocatedEnv } from '../../../src/workspace/lent/environment.ts';
import { cachesIn, isDependencyFolder } from '../../../src/workspace/lent/kinds.ts';
import { project } from '../../support/project.ts';
import { relocate, sh, sign } from './lending.ts';

test('tells dependency folders and their caches from inputs', () => {
  const { root } = project({ 'a/node_modules/.vite/x': '', 'env/pyvenv.cfg': '', 'vendor/x': '', 'data/.cache/x': '' });
  const lent = ['a/node_modules', 'env', 'vendor', 'data'];
  expect(lent.filter((path) => isDependencyFolder(root, path))).toEqual(['a/node_modules', 'env', 'vendor']);
  expect(cachesIn(root, lent)).toEqual(['a/node_modules/.vite']);
});

test('a large input may be rewritten as it was, but not changed', async () => {
  const bytes = Buffer.alloc(3 << 20);
  const scratch = project({ 'big.bin': bytes });
  const tampering = await sign(scratch, ['big.bin']);
  scratch.write({ 'big.bin': bytes });
  expect(await tampering()).toEqual([]);
  scratch.write({ 'big.bin': bytes.fill(1, bytes.length - 1) });
  expect(await tampering()).toEqual(['big.bin: changed since signing, in an input that git ignores']);
});

test('looks behind a lent link, and lists twenty findings at most', async () => {
  const scratch = project({ '../shared/0': '' });
  await sh(scratch, 'ln -s ../shared node_modules');
  const tampering = await sign(scratch);
  scratch.write(Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`../shared/${at}`, 'x'])));
  expect(await tampering()).toHaveLength(20);
});

test('a vendor folder changes only with its lockfile', async () => {
  const scratch = project({ 'go.mod': 'require a v1', 'vendor/a/a.go': '1' });
  const tampering = await sign(scratch, ['vendor']);
  scratch.write({ 'vendor/a/a.go': '2' });
  expect(await tampering()).toEqual(['vendor/a/a.go: changed, but its lockfile entry did not change']);
  scratch.write({ 'go.mod': 'require a v2' });
  expect(await tampering()).toEqual([]);
});

test('what a check writes in a mirror reaches nothing and does not last', async () => {
  const scratch = project({
    'node_modules/a/x': 'x',
    'node_modules/b/y': 'y',
    'node_modules/.cache/z': '',
    '../away/y': 'mine',
  });
  const { run, sync } = await relocate(scratch);
  await run('cd node_modules; test ! -e .cache; printf ! > a/x; mkdir .cache a/new; rm -r b; ln -s ../../away b');
  expect(scratch.read('node_modules/a/x')).toBe('x');
  await sync();
  expect(await run('cd node_modules; cat a/x b/y; echo "" .c* a/*')).toBe('xy .c* a/x');
  expect(scratch.read('../away/y')).toBe('mine');
});

test('a mirror follows the project, and drops what is no longer lent', async () => {
  const scratch = project({ 'node_modules/a': 'a', 'node_modules/b': 'b', 'p/node_modules/c': 'c' });
  const { run, sync } = await relocate(scratch, ['node_modules', 'p/node_modules']);
  await sh(scratch, 'printf A > node_modules/a; rm -r node_modules/b p/node_modules');
  await sync(['node_modules']);
  expect(await run('cat node_modules/*; test ! -e p/node_modules')).toBe('A');
});

test('variables move into the copy, and those of a neighbouring folder stay', async () => {
  const { root, base } = project({ '../copy/a': '' });
  const env = { PATH: `${root}/bin:${root}-2/bin:${root} 2:/x${root}`, PWD: root, NODE_OPTIONS: `-r "${root}/a"` };
  expect(await relocatedEnv(env, root, `${base}/copy`)).toEqual({
    PATH: `${base}/copy/bin:${root}-2/bin:${root} 2:/x${root}`,
    PWD: `${base}/copy`,
    NODE_OPTIONS: `-r "${base}/copy/a"`,
  });
});
