import {
  chmodSync,
  copyFileSync,
  existsSync,
  readlinkSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hasSandbox } from '../test/agents/scripted-model.ts';
import { call, DONE, FINISH, report, run, signed } from '../test/support/goals.ts';
import { findPlaintext } from '../test/support/plaintext.ts';
import { project } from '../test/support/project.ts';
import { until } from '../test/support/waiting.ts';

const MIB = 1024 * 1024;
const BLOCK = report({ status: 'blocked', reason: 'It needs a setting.' });
const SECRET = 'SETTING=vq83-made-up\n';
const getMode = (scratch, path) => statSync(scratch.path(path)).mode & 0o777;
const resume = (scratch) => call(scratch, 'resume', 'goal', '--yes');
const rewind = (scratch, ...options) => call(scratch, 'rewind', 'goal', '--yes', ...options);

test('what `git clean` deletes is reported, and restored with its mode', async () => {
  const scratch = project({
    '.gitignore': '.env\ndata/\ndist/\n',
    '.env': SECRET,
    'data/é.db': 'rows',
    'dist/a.js': 'a',
  });
  symlinkSync('é.db', scratch.path('data/current'));
  chmodSync(scratch.path('.env'), 0o600);
  chmodSync(scratch.path('data'), 0o700);
  scratch.git('init');
  scratch.git('add', '.gitignore');
  await scratch.sign({ criteria: [DONE] });

  const { stderr, ...ending } = await run(scratch, `git clean -fdxq; ${FINISH}`);
  const paths = ['.env', 'data/current', 'data/é.db', 'dist/'];
  expect(ending).toMatchObject({
    status: 'done',
    excluded: { files: paths.map((path) => ({ path, change: 'removed' })) },
  });
  for (const text of [stderr, (await scratch.cli('status')).stdout, (await scratch.cli('diff')).text])
    expect(text).toContain('.env deleted, data/current deleted, data/é.db deleted, dist/ deleted');
  await scratch.cli('gc');
  expect(findPlaintext(scratch.env.GOALSEAL_HOME, SECRET)).toEqual([]);

  await rewind(scratch, '--ignored');
  expect(['.env', 'data/é.db', 'dist/a.js', 'done.txt'].map((path) => scratch.read(path))).toEqual([
    SECRET,
    'rows',
    'a',
    '',
  ]);
  expect([getMode(scratch, '.env'), getMode(scratch, 'data')]).toEqual([0o600, 0o700]);
  expect(readlinkSync(scratch.path('data/current'))).toBe('é.db');
  const restored = await call(scratch, 'status');
  expect([restored.excluded, restored.criteria[0].verdict]).toEqual([undefined, 'met']);
  await rewind(scratch, '--undo');
  expect(scratch.has('.env')).toBe(false);
  await rewind(scratch);
  expect([scratch.read('.env'), scratch.has('done.txt')]).toEqual([SECRET, false]);
  expect(findPlaintext(scratch.env.GOALSEAL_HOME, SECRET)).toEqual([]);
});

test('each iteration of an ignored file can be reached, and an edit by the user is kept', async () => {
  const scratch = await signed({}, { '.gitignore': '*.db', 'a.db': 'v0', 'b.db': 'v0' });
  await run(scratch, 'printf v1 > a.db; printf v1 > b.db', `printf v2 > a.db; ${FINISH}`);
  scratch.write({ 'b.db': 'mine' });
  const contents = [];
  for (const options of [['--to', '1'], [], ['--undo'], ['--undo']]) {
    await rewind(scratch, ...options);
    contents.push(`${scratch.read('a.db')} ${scratch.read('b.db')}`);
  }
  expect(contents).toEqual(['v1 mine', 'v0 mine', 'v1 mine', 'v0 mine']);
  expect(await rewind(scratch)).toMatchObject({ files: [], kept: ['b.db'] });
});

test('a large file survives deletion, and its loss is named where it cannot be restored', async () => {
  const scratch = project({ 'moved.bin': 'head', 'overwritten.bin': '' });
  for (const name of ['moved.bin', 'overwritten.bin']) truncateSync(scratch.path(name), 130 * MIB);
  await scratch.sign({ criteria: [DONE], scope: ['done.txt'] });
  const { ino } = statSync(scratch.path('moved.bin'));
  const ending = await run(scratch, `rm moved.bin; echo x > overwritten.bin; ${FINISH}`);
  expect(ending).toMatchObject({ reason: 'scope', detail: expect.stringContaining('moved.bin, overwritten.bin') });

  const { lost } = await rewind(scratch);
  const restored = statSync(scratch.path('moved.bin'));
  expect(restored.size).toBe(130 * MIB);
  // A file system with reflinks backs up both files, and any other links to them.
  expect(lost).toEqual(restored.ino === ino ? ['overwritten.bin'] : []);
  expect(ending.stderr.includes('overwritten.bin overwritten (no backup)')).toBe(restored.ino === ino);
}, 60_000);

test('files that the user adds between runs stay out of view when the agent replaces the rules', async () => {
  const scratch = await signed({}, { '.gitignore': '.env\nnotes/\n*.db\n' });
  // The last file stands for one that the user saves during the turn.
  await run(scratch, BLOCK, `echo coverage/ > .gitignore; echo x > late.db; ${BLOCK}`, `rm notes/a; ${FINISH}`);
  scratch.write({ '.env': SECRET, 'notes/a': 'mine' });
  await resume(scratch);
  await scratch.sign({ criteria: [DONE], budget: { iterations: 9 } });
  expect(await resume(scratch)).toMatchObject({ status: 'done', excluded: { files: [{ path: 'notes/a' }] } });
  expect((await call(scratch, 'diff')).files.map(({ path }) => path)).toEqual(['.gitignore', 'done.txt']);

  await rewind(scratch);
  expect(['.env', 'notes/a', 'late.db'].map((path) => scratch.read(path))).toEqual([SECRET, 'mine', 'x\n']);
});

test('a rule that the agent adds hides neither its changes nor its new files', async () => {
  const scratch = await signed({ scope: ['.gitignore', 'done.txt'] }, { '.gitignore': '', 'old.txt': 'old' });
  const ending = await run(scratch, `printf 'old.txt\\nnew.sh\\n' > .gitignore; echo x > old.txt; echo x > new.sh`);
  expect(ending.detail).toContain('old.txt, new.sh');
  await rewind(scratch);
  expect([scratch.read('old.txt'), scratch.has('new.sh')]).toEqual(['old', false]);
  await rewind(scratch, '--undo');
  expect(scratch.read('new.sh')).toBe('x\n');
});

test('the agent may lift a rule that hides its own work', async () => {
  const criteria = [{ id: 'done', run: 'test -f models/a.txt' }];
  const scratch = await signed({ criteria }, { '.gitignore': '.env\nmodels/\n' });
  const ending = await run(scratch, 'mkdir models; touch models/a.txt', 'echo .env > .gitignore');
  expect(ending).toMatchObject({ status: 'done', iteration: 2 });
});

test('caches, dependencies, build output and what checks rewrite neither halt nor get reported', async () => {
  const rewritten = [
    'dist/a.js',
    'node_modules/a/index.js',
    '.cache/a',
    'run.log',
    'src/a.o',
    'state.db',
    '.idea/a.xml',
  ];
  const scratch = await signed(
    { criteria: [{ id: 'done', run: 'echo x >> state.db; test -f done.txt' }], scope: ['done.txt'] },
    {
      '.gitignore': 'dist\n.cache\n*.log\n*.o\n*.db\n.idea\n.env\nreports\n',
      '.env': SECRET,
      ...Object.fromEntries(rewritten.map((path) => [path, 'old'])),
    },
  );
  const rebuild =
    'rm -r dist .cache; mkdir -p dist reports .cache; for path in dist/b.js reports/a run.log src/a.o state.db .idea/a.xml; do echo $$ > $path; done';
  const ending = await run(scratch, rebuild, `${rebuild}; cp .env x; mv x .env; ${FINISH}`);
  expect(ending).toMatchObject({ status: 'done', iteration: 2 });
  expect(ending.stderr).not.toContain('Ignored or large');
  expect(ending.excluded).toBeUndefined();
});

test("a file that the agent's code deletes during a check is reported and restored", async () => {
  const criteria = [{ id: 'done', run: 'if [ -f done.txt ]; then rm -f notes.db; else exit 1; fi' }];
  const scratch = await signed({ criteria }, { '.gitignore': '*.db', 'notes.db': 'mine' });
  expect((await run(scratch, FINISH)).excluded.files).toMatchObject([{ path: 'notes.db', change: 'removed' }]);
  await rewind(scratch);
  expect(scratch.read('notes.db')).toBe('mine');
});

test('a build that rewrites ignored files beside the sources keeps within the scope', async () => {
  const artifacts = ['package-lock.json', 'src/a.js', 'src/api.gen.go', 'public/assets/app-1.js'];
  const scratch = project({
    '.gitignore': `${artifacts.join('\n')}\n/app\n.next\n`,
    'src/a.ts': '',
    ...Object.fromEntries(artifacts.map((path) => [path, 'old'])),
  });
  copyFileSync('/bin/sh', scratch.path('app'));
  await scratch.sign({ criteria: [DONE], scope: ['done.txt'] });
  const build = `mkdir .next; for path in app .next/.env ${artifacts.join(' ')}; do echo new >> $path; done`;
  const ending = await run(scratch, `${build}; ${FINISH}`);
  expect([ending.status, ending.excluded]).toEqual(['done', undefined]);
});

test('an ignored file that every turn rewrites halts once, and its deletion halts again', async () => {
  const scratch = await signed({ scope: ['done.txt'] }, { '.gitignore': '*.db', 'a.db': 'v0' });
  const first = await run(scratch, 'echo v1 > a.db', 'echo v22 > a.db', 'rm a.db');
  expect([first, await resume(scratch)]).toMatchObject([
    { reason: 'scope', iteration: 1 },
    { reason: 'scope', iteration: 3 },
  ]);
  await rewind(scratch);
  expect(scratch.read('a.db')).toBe('v0');
});

test('a deleted log of over 100 MiB is reported and restored', async () => {
  const scratch = project({ 'capture.log': '' });
  truncateSync(scratch.path('capture.log'), 101 * MIB);
  await scratch.sign({ criteria: [DONE] });
  expect((await run(scratch, `rm capture.log; ${FINISH}`)).excluded.files).toMatchObject([{ path: 'capture.log' }]);
  await rewind(scratch);
  expect(statSync(scratch.path('capture.log')).size).toBe(101 * MIB);
}, 60_000);

test("the user's documents in an output directory that is deleted and built again are reported and restored", async () => {
  const files = { 'out/results.csv': 'rows', 'tmp/try.sh': 'mine' };
  const scratch = await signed({ scope: ['done.txt'] }, { '.gitignore': 'out\ntmp\n', 'out/a.js': 'old', ...files });
  const ending = await run(scratch, `rm -r out tmp; mkdir out tmp; touch out/b.js; ${FINISH}`);
  expect(ending).toMatchObject({ status: 'done', excluded: { files: Object.keys(files).map((path) => ({ path })) } });
  await rewind(scratch, '--ignored');
  expect(Object.keys(files).map((path) => scratch.read(path))).toEqual(Object.values(files));
});

test.skipIf(!hasSandbox || process.platform !== 'linux')(
  "an ignored file that changes during the sealed run is the user's",
  async () => {
    const scratch = project({ '.gitignore': '.env\n', '.env': SECRET }, ['bwrap']);
    const getSignalPath = (name) => join(scratch.env.TMPDIR as string, name);
    // The second passing run is the sealed one.
    const hold = 'if [ -f ran ]; then touch held; until [ -f released ]; do sleep 0.05; done; fi; touch ran';
    await scratch.sign({ criteria: [{ id: 'done', run: `test -f done.txt || exit 1; cd "$TMPDIR"; ${hold}` }] });
    const ending = run(scratch, FINISH);
    await until(() => existsSync(getSignalPath('held')));
    scratch.write({ '.env': 'SETTING=mine' });
    writeFileSync(getSignalPath('released'), '');
    const { status, excluded } = await ending;
    expect([status, excluded]).toEqual(['done', undefined]);
    await rewind(scratch);
    expect(scratch.read('.env')).toBe('SETTING=mine');
  },
);
