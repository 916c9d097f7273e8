import { execSync } from 'node:child_process';
import {
  chmodSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EMPTY_TREE } from '../../src/workspace/object-store.ts';
import { planRestoration, restore } from '../../src/workspace/restore.ts';
import { Snapshots } from '../../src/workspace/snapshots.ts';
import { project } from '../support/project.ts';

async function snapshotted(files, prepare = (_scratch) => {}) {
  const scratch = project(files);
  prepare(scratch);
  const snapshots = new Snapshots(scratch.env.GOALSEAL_HOME, 'id', scratch.root, []);
  const { snapshot } = await snapshots.takeForSigning();
  const changed = async () => (await snapshots.store.changes(snapshot, await snapshots.take())).map(({ path }) => path);
  const goBack = async () => {
    const plan = await planRestoration(snapshots, snapshot, () => []);
    await restore(snapshots, plan, () => {});
    return plan;
  };
  return { scratch, changed, goBack };
}

test('an edit of the same size is seen although the file time was put back', async () => {
  const backdate = (scratch) => utimesSync(scratch.path('a.txt'), 1e9, 1e9);
  const { scratch, changed } = await snapshotted({ 'a.txt': 'one' }, backdate);
  // git compares change times in whole seconds, and some of these edits fall in the second of the one before.
  for (const text of ['two', 'one', 'six', 'one']) {
    scratch.write({ 'a.txt': text });
    backdate(scratch);
    expect(await changed()).toEqual(text === 'one' ? [] : ['a.txt']);
  }
});

test('nested repositories are seen into, and dependencies and ignored files are not', async () => {
  const { scratch, changed } = await snapshotted({ '.gitignore': '*.log', 'lib/a.txt': '' }, (it) =>
    it.git('init', 'lib'),
  );
  scratch.write({ 'lib/a.txt': 'x', 'lib/b.txt': '', 'node_modules/a/index.js': '', 'run.log': '' });
  expect(await changed()).toEqual(['lib/a.txt', 'lib/b.txt']);
});

test('a restore brings back exact bytes, links and modes, whatever the attributes say', async () => {
  const files = {
    '.gitattributes': '* text=auto eol=lf',
    'é "x"\n.txt': 'a\r\nb\n',
    'run.sh': '',
    key: 'old',
    'dir/a': 'a',
  };
  const { scratch, changed, goBack } = await snapshotted(files, (it) => {
    chmodSync(it.path('run.sh'), 0o755);
    chmodSync(it.path('key'), 0o600);
    symlinkSync('key', it.path('link'));
  });
  for (const name of ['é "x"\n.txt', 'run.sh', 'link', 'dir']) rmSync(scratch.path(name), { recursive: true });
  scratch.write({ key: 'newer', dir: 'now a file', 'run.sh/inner': 'now a folder' });

  await goBack();
  expect(await changed()).toEqual([]);
  for (const [name, content] of Object.entries(files)) expect(scratch.read(name)).toBe(content);
  expect(readlinkSync(scratch.path('link'))).toBe('key');
  expect([statSync(scratch.path('key')).mode & 0o777, statSync(scratch.path('run.sh')).mode & 0o100]).toEqual([
    0o600, 0o100,
  ]);
});

test('a restore never writes through a link that took the place of a folder', async () => {
  const { scratch, goBack } = await snapshotted({ 'dir/a': 'inside', '../outside/a': 'outside' });
  rmSync(scratch.path('dir'), { recursive: true });
  symlinkSync('../outside', scratch.path('dir'));
  await goBack();
  expect([scratch.read('dir/a'), scratch.read('../outside/a')]).toEqual(['inside', 'outside']);
});

test('a restore leaves alone an uncaptured file that is in its way', async () => {
  const { scratch, changed, goBack } = await snapshotted({ 'local.json': 'old' });
  rmSync(scratch.path('local.json'));
  expect(await changed()).toEqual(['local.json']);
  scratch.write({ '.gitignore': 'local.json', 'local.json': 'mine' });
  expect((await goBack()).kept).toEqual(['local.json']);
  expect(scratch.read('local.json')).toBe('mine');
});

const storeIn = (scratch, name, home = scratch.env.GOALSEAL_HOME) => new Snapshots(home, name, scratch.root, []);

test.each([true, false])(
  'a borrowed first snapshot is the one that a new home would take (lasts: %s)',
  async (lasts) => {
    const scratch = project({ kept: 'a', edited: 'a', gone: 'a', 'out/built': 'a', 'out/committed': 'a', '.env': 'a' });
    scratch.git('init');
    scratch.git('add', 'out/committed');
    await storeIn(scratch, 'earlier').takeForSigning({ lasts: true });
    rmSync(scratch.path('gone'));
    scratch.write({ edited: 'b', added: 'b', '.gitignore': 'out/\n.env\n' });

    const later = storeIn(scratch, 'later');
    const taken = await later.takeForSigning({ lasts });
    expect(taken).toEqual(await storeIn(scratch, 'fresh', scratch.path('../other')).takeForSigning());
    expect([...later.store.filesIn(taken.snapshot).keys()]).toEqual([
      '.gitignore',
      'added',
      'edited',
      'kept',
      'out/committed',
    ]);
    expect(await later.take()).toBe(taken.snapshot);
  },
);

test('a file that has become too large, a repository or a pipe is taken as a new home would take it', async () => {
  const scratch = project({ large: 'a', nested: 'a', pipe: 'a' });
  await storeIn(scratch, 'earlier').takeForSigning({ lasts: true });
  truncateSync(scratch.path('large'), 101 * 1024 * 1024);
  execSync('rm nested pipe; mkfifo pipe; git init -q nested; echo b > nested/inner', { cwd: scratch.root });
  scratch.git('-C', 'nested', 'commit', '--allow-empty', '-m', 'first');

  const later = storeIn(scratch, 'later');
  const taken = await later.takeForSigning({ lasts: true });
  expect(taken).toEqual(await storeIn(scratch, 'fresh', scratch.path('../other')).takeForSigning());
  expect([...later.store.filesIn(taken.snapshot).keys(), ...taken.uncaptured]).toEqual(['nested/inner', 'large']);
});

test("a project's goals keep its files once, also in a home that is moved, and say so if those are lost", async () => {
  const scratch = project({ a: 'content' });
  const home = scratch.env.GOALSEAL_HOME;
  await storeIn(scratch, 'first').takeForSigning({ lasts: true });
  const { snapshot } = await storeIn(scratch, 'second').takeForSigning({ lasts: true });
  expect(readdirSync(join(home, 'snapshots/second/objects'))).toEqual(['info']);

  renameSync(home, `${home} moved`);
  const second = storeIn(scratch, 'second', `${home} moved`);
  expect(await second.store.textAt(snapshot, 'a')).toBe('content');

  const common = readdirSync(`${home} moved/snapshots`).find((name) => name.startsWith('project-'));
  rmSync(`${home} moved/snapshots/${common}`, { recursive: true });
  await expect(second.store.changes(EMPTY_TREE, snapshot)).rejects.toMatchObject({
    code: 'damaged',
    message: expect.stringContaining(common),
  });
});
