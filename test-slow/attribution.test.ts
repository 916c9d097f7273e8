import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { MODELS, scripted, use } from '../test/agents/scripted-model.ts';
import { call, DONE, FINISH, report, run } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';
import { HOLD, release, runUntilHeld, until } from '../test/support/waiting.ts';

const LINES = '1\n2\n3\n4\n5\n';
/** Longer than the lag of the clock that stamps files. */
const CLOCK_LAG_MS = 30;
const COMMIT = 'git -c user.name=tester -c user.email=tester@example.com commit -qm Work';

async function createRepository(contract = {}) {
  const scratch = project({ 'a.txt': LINES, 'b.txt': LINES, '.gitignore': '.env', '.env': 'A=1' });
  scratch.git('init');
  commit(scratch, '.');
  await scratch.sign({ criteria: [DONE], ...contract });
  return scratch;
}

function commit(scratch, ...paths) {
  scratch.git('add', ...paths);
  scratch.git('commit', '-qm', 'Work', ...paths);
}

const listPaths = ({ files }) => files.map(({ path }) => path);

test("rewind, diff and scope tell the user's commits during a turn from the agent's", async () => {
  const scratch = await createRepository({ scope: ['a.txt', 'b.txt', 'new.txt', 'done.txt'] });
  const before = `echo new > new.txt; echo agent > b.txt; git add new.txt b.txt; ${COMMIT}`;
  const { ending } = await runUntilHeld(
    scratch,
    `${before}; ${HOLD}; sed -i s/1/one/ a.txt; ${FINISH}; git add a.txt; ${COMMIT}`,
  );
  scratch.write({ 'notes.txt': 'mine', 'a.txt': LINES.replace('5', 'five') });
  commit(scratch, 'notes.txt', 'a.txt');
  release(scratch);
  expect(await ending()).toMatchObject({ status: 'done' });

  const agentPaths = ['a.txt', 'b.txt', 'done.txt', 'new.txt'];
  for (const diff of [await call(scratch, 'diff'), await call(scratch, 'diff', '--iteration', '1')])
    expect([listPaths(diff), diff.unknownAuthorFiles, diff.userFiles]).toEqual([agentPaths, agentPaths, ['notes.txt']]);
  const rewind = await call(scratch, 'rewind', '--yes');
  expect(rewind.files).toMatchObject(agentPaths.map((path) => ({ path, author: 'unknown' })));
  expect(rewind.stderr).toMatch(/remove +new\.txt \(author unknown\)/);
  expect(['a.txt', 'b.txt', 'notes.txt'].map((path) => scratch.read(path))).toEqual([
    LINES.replace('5', 'five'),
    LINES,
    'mine',
  ]);
  expect(scratch.has('new.txt')).toBe(false);
});

test("the agent's commit does not take a file out of the scope check", async () => {
  const scratch = await createRepository({ scope: ['done.txt'] });
  expect(await run(scratch, `${FINISH}; echo agent > b.txt; git add b.txt; ${COMMIT}`)).toMatchObject({
    reason: 'scope',
  });
});

test("an action's commit is not the user's", async () => {
  const action = {
    id: 'release',
    run: `${FINISH}; git add done.txt; ${COMMIT}`,
    outward: true,
    undo: 'true',
    gives: ['done'],
  };
  const scratch = await createRepository({ actions: [action] });
  await scratch.cli('run');
  await scratch.cli('approve', '--yes');
  await scratch.cli('run');
  expect(listPaths(await call(scratch, 'rewind', '--yes'))).toEqual(['done.txt']);
});

test('a file of unknown author that the user commits after the turn is kept', async () => {
  const scratch = await createRepository();
  const { ending } = await runUntilHeld(scratch, `${HOLD}; ${FINISH}`);
  scratch.write({ 'notes.txt': 'mine', 'b.txt': 'mine' });
  release(scratch);
  await ending();
  commit(scratch, 'notes.txt', 'b.txt');
  expect(await call(scratch, 'rewind', '--yes')).toMatchObject({
    files: [{ path: 'done.txt' }],
    userFiles: ['b.txt', 'notes.txt'],
  });
  expect([scratch.read('notes.txt'), scratch.read('b.txt')]).toEqual(['mine', 'mine']);
});

function readTurnLog(scratch) {
  const id = /for goal (\S+)/.exec(scratch.read('goals/goal/.gitignore'))?.[1] ?? '';
  return readFileSync(join(scratch.env.GOALSEAL_HOME as string, 'snapshots', id, 'turn-log'), 'utf8');
}

test("what changes after the runner is killed is the user's, in the agent's files too", async () => {
  const scratch = await createRepository({ scope: ['a.txt', 'new.txt'] });
  const { child } = await runUntilHeld(scratch, `sed -i s/1/one/ a.txt; touch new.txt; ${HOLD}`);
  child.kill('SIGKILL');
  await until(() => readTurnLog(scratch).includes('snapshot_taken'));
  scratch.write({ 'notes.txt': 'mine', 'a.txt': 'one\n2\n3\n4\nfive\n', '.env': 'A=22' });

  expect((await call(scratch, 'diff')).userFiles).toEqual(['notes.txt']);
  expect(listPaths(await call(scratch, 'rewind', '--yes'))).toEqual(['a.txt', 'new.txt']);
  expect([scratch.read('a.txt'), scratch.read('notes.txt')]).toEqual([LINES.replace('5', 'five'), 'mine']);
  expect(scratch.read('.env')).toBe('A=22');
  expect((await call(scratch, 'status')).reason).toBe('interrupted');
});

test('modes that the agent changed, or lost with a file, come back, and those that the user set since stay', async () => {
  const paths = ['changed', 'widened', 'replaced', 'private/deleted', 'opened/file', 'late', 'users'];
  const scratch = project(Object.fromEntries(paths.map((path) => [path, 'old'])));
  const setModes = (modes) =>
    Object.entries(modes).forEach(([path, mode]) => void chmodSync(scratch.path(path), Number(mode)));
  const getModes = (modes) =>
    Object.fromEntries(Object.keys(modes).map((path) => [path, statSync(scratch.path(path)).mode & 0o777]));
  const modes = {
    changed: 0o600,
    widened: 0o600,
    replaced: 0o700,
    private: 0o700,
    'private/deleted': 0o640,
    opened: 0o700,
  };
  setModes({ ...modes, users: 0o600 });
  await scratch.sign({ criteria: [DONE], 'stall-after': 1 });
  const first =
    'echo new > changed; chmod 666 changed widened; chmod 755 opened; rm -r private replaced; echo new > replaced';
  await run(scratch, first, `rm late; (umask 077; echo key > created); ${FINISH}`);
  const userModes = { late: 0o600, users: 0o644 };
  setModes(userModes);
  await scratch.cli('resume');

  const rewind = await call(scratch, 'rewind', '--yes');
  expect(rewind.modes).toEqual([
    { path: 'opened', mode: '700' },
    { path: 'widened', mode: '600' },
  ]);
  expect(getModes({ ...modes, ...userModes })).toEqual({ ...modes, ...userModes });
  await scratch.cli('rewind', '--undo', '--yes');
  expect(getModes({ created: 0 })).toEqual({ created: 0o600 });
});

/** Kills the process just before it renames the second file into the project. */
const KILL_AT_SECOND_RENAME = `const fs = require('node:fs');
const { renameSync } = fs;
fs.renameSync = (from, to) => /staging-[^/]+\\/1$/.test(from) ? process.kill(process.pid, 'SIGKILL') : renameSync(from, to);`;

test.each([
  { flags: [], expected: [LINES, LINES.replace('5', 'five')] },
  { flags: ['--undo'], expected: ['agent\n', 'one\n2\n3\n4\nfive\n'] },
])('a rewind that is killed leaves whole files, and `rewind $flags` completes it', async ({ flags, expected }) => {
  const scratch = await createRepository();
  await run(scratch, `echo agent > a.txt; sed -i s/1/one/ b.txt; ${FINISH}`);
  const preload = join(scratch.base, 'kill.cjs');
  writeFileSync(preload, KILL_AT_SECOND_RENAME);
  await scratch.launch(['rewind', '--yes'], { env: { NODE_OPTIONS: `--require=${preload}` } }).ended;
  expect([scratch.read('a.txt'), scratch.read('b.txt')]).toEqual([LINES, LINES.replace('1', 'one')]);
  scratch.write({ 'b.txt': 'one\n2\n3\n4\nfive\n' });

  expect((await scratch.cli('rewind', '--yes', ...flags)).code).toBe(0);
  expect([scratch.read('a.txt'), scratch.read('b.txt')]).toEqual(expected);
  expect(scratch.git('status', '--porcelain', '--ignored')).not.toContain('staging');
});

test('reject restores the protected file that the agent changed, and not one that the user committed during its turn', async () => {
  const scratch = await createRepository({ protect: ['a.txt', 'b.txt'] });
  const dispute = report({ status: 'disputed', reason: 'The file is wrong.' });
  const { ending } = await runUntilHeld(scratch, `${HOLD}; echo agent > a.txt; ${dispute}`);
  scratch.write({ 'b.txt': 'mine' });
  commit(scratch, 'b.txt');
  release(scratch);
  await ending();
  await call(scratch, 'reject', '--reason', 'It is right');
  expect([scratch.read('a.txt'), scratch.read('b.txt')]).toEqual([LINES, 'mine']);
});

const BUILT_IN_AGENT = ['--agent', 'api', '--model', MODELS.anthropic, '--bypass'];

test("the built-in agent's tool calls are told from the user's changes between them", async () => {
  const { scratch, server } = await scripted([], { '.gitignore': '*.db', 'a.db': 'rows', 'old.txt': 'old' });
  await scratch.sign({ criteria: [DONE], scope: ['*.txt'], budget: { tokens: 1e7 } });
  const replies = [use('write', { path: 'a.txt', text: 'agent' }), use('write', { path: 'done.txt', text: '' })];
  server.script = async () => {
    if (replies.length === 1) {
      await sleep(CLOCK_LAG_MS);
      scratch.write({ 'notes.md': 'mine' });
      rmSync(scratch.path('a.db'));
      await sleep(CLOCK_LAG_MS);
    }
    return replies.shift() ?? { say: 'Finished.' };
  };
  const ending = await call(scratch, 'run', ...BUILT_IN_AGENT);
  expect([ending.status, ending.excluded]).toEqual(['done', undefined]);
  expect(await call(scratch, 'rewind', '--yes')).toMatchObject({
    files: ['a.txt', 'done.txt'].map((path) => ({ path, author: 'agent' })),
    userFiles: ['notes.md'],
  });
});

test('an undo that is killed is completed by the next, which takes back no further edit', async () => {
  const script = [
    use('write', { path: 'done.txt', text: '' }),
    use('shell', { command: 'echo agent > a.txt; echo agent > b.txt' }),
    { say: 'Finished.' },
  ];
  const { scratch } = await scripted(script, { 'a.txt': LINES, 'b.txt': LINES });
  await scratch.sign({ criteria: [DONE], budget: { tokens: 1e7 } });
  await call(scratch, 'run', ...BUILT_IN_AGENT);
  const preload = join(scratch.base, 'kill.cjs');
  writeFileSync(preload, KILL_AT_SECOND_RENAME);
  await scratch.launch(['undo', '--yes'], { env: { NODE_OPTIONS: `--require=${preload}` } }).ended;
  expect([scratch.read('a.txt'), scratch.read('b.txt')]).toEqual([LINES, 'agent\n']);

  expect((await scratch.cli('undo', '--yes')).code).toBe(0);
  expect([scratch.read('b.txt'), scratch.has('done.txt')]).toEqual([LINES, true]);
});
