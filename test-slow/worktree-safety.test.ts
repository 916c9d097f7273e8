import { generateKeyPairSync } from 'node:crypto';
import { cpSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { integrate } from '../src/operations/parallel/integrate.ts';
import { resume } from '../src/operations/running/resume.ts';
import { run } from '../src/operations/running/run.ts';
import { sign } from '../src/operations/running/sign.ts';
import { cancel } from '../src/operations/steering/cancel.ts';
import { backlog, filesOn, MEET, opened, request } from '../test/batch/support.ts';
import { call, goalFile, report } from '../test/support/goals.ts';
import type { Scratch } from '../test/support/scratch.ts';

const PRIVATE_KEY = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const TOKEN = `ghp_${'aB3dE5'.repeat(6)}`;
const AGENT_GIT = 'git -c user.name=agent -c user.email=agent@example.com';
const BLOCKED = report({ status: 'blocked' });

function runInWorktree(scratch: Scratch, command: string, slug = 'a') {
  return run(opened(scratch), { ...request(command), slug, worktree: true });
}

function readHistory(scratch: Scratch) {
  return scratch.git('log', '--all', '--reflog', '--patch', '--cc');
}

function listFiles(directory = '') {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => relative(directory, join(entry.parentPath, entry.name))).sort();
}

/** Signs the goals in a project whose submodule `lib` holds the file `value` with the text "old". */
async function createSubmoduleProject(goals: Record<string, object>) {
  const scratch = await backlog({}, { 'readme.md': '', '../upstream/value': 'old\n' });
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Start'],
  ])
    scratch.git('-C', '../upstream', ...args);
  scratch.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', scratch.path('../upstream'), 'lib');
  for (const [slug, contract] of Object.entries(goals)) scratch.write(goalFile(contract, slug));
  scratch.git('add', '-A');
  scratch.git('commit', '-qm', 'Add lib');
  for (const slug of Object.keys(goals))
    await sign(opened(scratch), { slug, consent: async () => {}, watch: () => {} });
  return scratch;
}

test('no ref holds an ignored or flagged file, whatever the agent stages, commits or does to .gitignore', async () => {
  const criteria = [{ id: 'made', run: 'test -f a.txt && test -f deploy.pem' }];
  const scratch = await backlog(
    { a: { criteria } },
    { '.gitignore': '.env\nprivate/\n*.dump\n', '.env': 'SITE=internal-7' },
  );
  scratch.write({ 'deploy.pem': PRIVATE_KEY, 'private/rows.csv': 'customer-7', 'notes.md': 'mine' });
  await sign(opened(scratch), { slug: 'a', consent: async () => {}, watch: () => {} });
  const agent =
    scratch.agent(`echo coverage/ > .gitignore; echo dumped-7 > db.dump; echo ${TOKEN} > token.txt; echo 1 > kept.txt
    git add -A; ${AGENT_GIT} commit -qm 'Step one, with ${TOKEN}'; git rm -q token.txt; ${AGENT_GIT} commit -qm 'Step two'
    echo ${TOKEN} > staged.txt; git add -A; ${MEET}`);
  const { status, branch } = await call(scratch, 'run', '--worktree', '--agent-cmd', agent);
  expect(status).toBe('done');
  for (const text of ['internal-7', 'customer-7', 'dumped-7', TOKEN, 'PRIVATE KEY'])
    expect(readHistory(scratch)).not.toContain(text);
  expect(filesOn(scratch, 'goalseal/a')).toEqual(expect.arrayContaining(['a.txt', 'kept.txt', 'notes.md']));
  expect(scratch.git('log', '--format=%an: %s', 'goalseal/a')).toMatch(/agent: Step two\nagent: Step one/);
  expect(listFiles(branch.leftovers)).toEqual(['db.dump', 'staged.txt']);
  expect((await scratch.cli('status')).stdout).toMatch(
    /Left out of the commit: .*deploy.pem \(holds a secret: private key\).*\.env \(ignored/,
  );
});

test('a short password from .env reaches no commit, while its development defaults do', async () => {
  const env = 'DB_URL=mysql://app:Winter24xq@db.test/app\nSESSION_SECRET=dev-session-secret\nSEED_PASSWORD=letmein42\n';
  const scratch = await backlog({ a: {} }, { '.gitignore': '.env\n', '.env': env });
  const agent = `echo 'connect("Winter24xq")' > debug.js; git add -A; ${AGENT_GIT} commit -qm 'Log in with Winter24xq'
    mkdir test; echo 'login("letmein42")' > test/login.js; echo 'use("dev-session-secret")' > config.js; ${MEET}`;
  expect((await runInWorktree(scratch, scratch.agent(agent))).status).toBe('done');
  expect(readHistory(scratch)).not.toContain('Winter24xq');
  expect(filesOn(scratch, 'goalseal/a')).toEqual(expect.arrayContaining(['config.js', 'test/login.js']));
});

test('fixtures, .gitignore edits and clean commits by the agent reach the branch as they are', async () => {
  const files = {
    '.gitignore': '*.log\n.env\n',
    'users.json': '{"password": "hunter2hunter2"}\n',
    'key.pem': PRIVATE_KEY,
  };
  const scratch = await backlog({ a: {} }, files);
  const agent = `echo >> users.json; mv key.pem server.pem; ${AGENT_GIT} commit -qam Mine; git rev-parse HEAD > a.txt
    printf '!expected.log\\ntmp/\\n' >> .gitignore; mkdir test tmp; echo 1 > expected.log; echo 1 > tmp/scratch
    echo 'login({ password: "correct7horse9" })' > test/login.js`;
  const { status, branch } = await runInWorktree(scratch, scratch.agent(agent));
  expect([status, branch?.omitted]).toEqual(['done', undefined]);
  expect(filesOn(scratch, 'goalseal/a')).toEqual(
    expect.arrayContaining(['expected.log', 'server.pem', 'test/login.js']),
  );
  expect(scratch.git('show', 'goalseal/a:a.txt')).toBe(scratch.git('rev-parse', 'goalseal/a~'));
  expect(listFiles(branch?.leftovers)).toEqual(['tmp/scratch']);
});

test('cancelling keeps every file that has no other copy, and commits on no branch', async () => {
  const files = {
    '.gitignore': '*.log\ncoverage/\nout/\n.env*\nnode_modules\n',
    tracked: 'old',
    'out/old': 'moved',
    '.env': 'A=1',
  };
  const scratch = await backlog(
    { a: {} },
    { ...files, '.env.ci': 'B=1', 'node_modules/x/a.js': '', 'node_modules/x/b.js': '' },
  );
  const agent = `mkdir coverage __pycache__; echo 1 > coverage/index.html; echo 1 > __pycache__/a.pyc; mv out/old out/new
    echo 1 > run.log; touch -t 200101010000 run.log; echo patched > node_modules/x/a.js; echo 1 > ../beside
    git update-index --assume-unchanged tracked; echo new > tracked; ${BLOCKED}`;
  const worktree = (await runInWorktree(scratch, agent)).branch?.worktree ?? '';
  scratch.git('-C', worktree, 'checkout', '-q', '--detach');
  scratch.git('-C', worktree, 'commit', '-q', '--allow-empty', '-m', 'Experiment');
  rmSync(scratch.path('.env'));
  const leftovers = (await cancel(opened(scratch), {})).branch?.leftovers;
  expect(listFiles(leftovers)).toEqual([
    '.env',
    '.outside/beside',
    'commits.bundle',
    'coverage/index.html',
    'node_modules/x/a.js',
    'out/new',
    'run.log',
    'tracked',
  ]);
  scratch.git('fetch', '-q', `${leftovers}/commits.bundle`, 'HEAD');
  expect(scratch.git('log', '-1', '--format=%s', 'FETCH_HEAD')).toBe('Experiment\n');
});

test('a worktree that was restored from a backup is used again, and a broken one is saved before it is replaced', async () => {
  const scratch = await backlog({ a: {} });
  const worktree = (await runInWorktree(scratch, BLOCKED)).branch?.worktree ?? '';
  const restoreFromBackup = () => {
    cpSync(worktree, scratch.path('../backup'), { recursive: true });
    rmSync(worktree, { recursive: true });
    renameSync(scratch.path('../backup'), worktree);
  };
  scratch.write({ [`${worktree}/first.md`]: 'mine' });
  restoreFromBackup();
  await resume(opened(scratch), request(BLOCKED));
  expect(filesOn(scratch, 'goalseal/a')).toContain('first.md');

  scratch.write({ [`${worktree}/second.md`]: 'mine' });
  restoreFromBackup();
  rmSync(scratch.path('.git/worktrees'), { recursive: true });
  const { status, branch } = await resume(opened(scratch), request(MEET));
  expect([status, listFiles(branch?.leftovers)]).toEqual(['done', ['second.md']]);
});

test('the branch of a done goal gets the checked files, even if its worktree is lost before the commit', async () => {
  const scratch = await backlog({ a: {} });
  const lock = scratch.path('.git/refs/heads/goalseal/a.lock');
  await expect(runInWorktree(scratch, `${MEET}; touch '${lock}'`)).rejects.toThrow('git failed');
  for (const path of [lock, opened(scratch).enrol('a').entry.root]) rmSync(path, { recursive: true });
  await run(opened(scratch), request('false'));
  expect(filesOn(scratch, 'goalseal/a')).toEqual(expect.arrayContaining(['a.txt', 'goals/a/receipt.json']));
});

test("an integration needs the user's submodule fix to be pushed, keeps its commits, and commits no secret", async () => {
  const scratch = await createSubmoduleProject({
    a: { criteria: [{ id: 'made', run: 'test -f a.txt && { test ! -f b.txt || grep -q new lib/value; }' }] },
    b: { criteria: [{ id: 'made', run: 'test -f b.txt' }] },
  });
  for (const slug of ['a', 'b']) await runInWorktree(scratch, MEET, slug);
  const integrateAgain = () => integrate(opened(scratch), request(''));
  const worktree = (await integrateAgain()).worktree ?? '';
  const gitInLibrary = (...args: string[]) => scratch.git('-C', `${worktree}/lib`, ...args);
  rmSync(`${worktree}/lib/value`);
  scratch.git('-C', worktree, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'update', '--init');
  scratch.write({ [`${worktree}/lib/value`]: 'new\n', [`${worktree}/deploy.pem`]: PRIVATE_KEY });
  gitInLibrary('commit', '-qam', 'Fix');
  scratch.git('-C', worktree, 'add', '-A');
  scratch.git('-C', worktree, 'commit', '-qm', 'Pin the fix');
  expect(await integrateAgain()).toMatchObject({ status: 'waiting', detail: expect.stringContaining('lib/value') });

  gitInLibrary('push', '-q', 'origin', 'HEAD:refs/heads/fix');
  const fix = gitInLibrary('rev-parse', 'HEAD');
  gitInLibrary('branch', 'unpushed', gitInLibrary('commit-tree', '-m', 'Later', 'HEAD^{tree}').trim());
  const { status, leftovers } = await integrateAgain();
  expect([status, scratch.git('rev-parse', 'goalseal-integration:lib')]).toEqual(['done', fix]);
  expect(readHistory(scratch)).not.toContain('PRIVATE KEY');
  expect(scratch.read(`${leftovers}/deploy.pem`)).toBe(PRIVATE_KEY);
  expect(scratch.git('-C', `${leftovers}/lib`, 'log', '--format=%s', 'unpushed')).toBe('Later\n');
});

test('a goal is not done on a fix that its branch cannot hold, and is once the agent moves it', async () => {
  const check = 'grep -rqs new lib/value nested config.txt fixed.txt';
  const scratch = await createSubmoduleProject({ a: { criteria: [{ id: 'fixed', run: check }] } });
  const agent = scratch.agent(
    `echo new > lib/value; git init -q nested; echo new > nested/value; echo new ${TOKEN} > config.txt`,
    'echo new > fixed.txt',
  );
  const { status, iteration, branch } = await runInWorktree(scratch, agent);
  expect([status, iteration]).toEqual(['done', 2]);
  expect(scratch.briefings[1]).toMatch(/not on the branch.*config.txt.*nested\/value.*lib\/value/);
  expect(scratch.read(`${branch?.leftovers}/lib/value`)).toBe('new\n');
});

test('an ignored deliverable is committed, and a flagged one meets neither a file nor a judged criterion', async () => {
  const criteria = [
    { id: 'report', file: 'out/report.log' },
    { id: 'good', ask: 'Good?' },
  ];
  const scratch = await backlog({ a: { criteria } }, { '.gitignore': 'out/\n' });
  const flagged = await runInWorktree(scratch, `mkdir out; echo ${TOKEN} > out/report.log; ${BLOCKED}`);
  expect(flagged.criteria[0]).toMatchObject({ verdict: 'not_met', summary: expect.stringContaining('holds a secret') });
  const clean = await resume(opened(scratch), request(`echo 1 > out/report.log; echo ${TOKEN} > notes.txt`));
  expect(clean.criteria).toMatchObject([{ verdict: 'met' }, { verdict: 'not_met' }]);
  expect(filesOn(scratch, 'goalseal/a').filter((path) => !path.startsWith('goals/'))).toEqual([
    '.gitignore',
    'out/report.log',
  ]);
});

test('a fix outside the project directory counts only if the branch gets it', async () => {
  const goal = { objective: 'A', criteria: [{ id: 'fixed', run: 'cat ../shared/*.txt | grep -q new' }] };
  const files = {
    '.gitignore': 'local.txt\n',
    'shared/value.txt': 'old',
    'app/goals/a/goal.yaml': JSON.stringify(goal),
  };
  const scratch = await backlog({}, files);
  const callInApp = (...args: string[]) => scratch.launch([...args, '--json'], { cwd: 'app' }).ended;
  await callInApp('sign', '--yes');
  const agent = scratch.agent('echo new > ../shared/local.txt', 'echo new > ../shared/value.txt');
  const { status, iteration, branch } = JSON.parse((await callInApp('run', '--worktree', '--agent-cmd', agent)).stdout);
  expect([status, iteration, scratch.git('show', 'goalseal/a:shared/value.txt')]).toEqual(['done', 2, 'new\n']);
  expect(listFiles(branch.leftovers)).toEqual(['shared/local.txt']);
});
