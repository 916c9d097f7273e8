import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { diff } from '../src/operations/inspecting/diff.ts';
import { Project } from '../src/operations/project.ts';
import { resume } from '../src/operations/running/resume.ts';
import { run } from '../src/operations/running/run.ts';
import { sign } from '../src/operations/running/sign.ts';
import { approve } from '../src/operations/steering/answer.ts';
import { cancel } from '../src/operations/steering/cancel.ts';
import { pause } from '../src/operations/steering/pause.ts';
import { stop } from '../src/operations/steering/stop.ts';
import { backlog, filesOn, MEET, opened, request } from '../test/batch/support.ts';
import { call, GOALSEAL, goalFile, report } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

const agreed = { slug: 'a', consent: async () => {}, watch: () => {} };

test('a worktree run leaves a branch that verifies, and the working tree and index as they were', async () => {
  const scratch = await backlog({ a: {} }, { 'notes.md': 'old' });
  scratch.write({ 'notes.md': 'mine' });
  const before = scratch.git('status', '--porcelain');
  const agent = `${GOALSEAL} status --json > seen.json; ${MEET}`;
  expect(await call(scratch, 'run', '--worktree', '--agent-cmd', agent)).toMatchObject({
    code: 0,
    branch: { name: 'goalseal/a', worktree: null },
  });
  expect(scratch.git('status', '--porcelain')).toBe(before);
  expect(opened(scratch).chainOf('a')?.entry.branch).toEqual({ name: 'goalseal/a', worktree: null });
  expect(scratch.git('worktree', 'list').trim().split('\n')).toHaveLength(1);
  expect(scratch.git('show', 'goalseal/a~:notes.md')).toBe('mine');
  expect(JSON.parse(scratch.git('show', 'goalseal/a:seen.json'))).toMatchObject({ slug: 'a', status: 'running' });
  expect((await diff(opened(scratch), {})).files).toContainEqual({ path: 'a.txt', change: 'added' });

  scratch.git('clone', '-q', '-b', 'goalseal/a', '.', '../clone');
  const verified = await scratch.launch(['verify', '--base', 'origin/main'], { cwd: '../clone' }).ended;
  expect(verified.code, verified.text).toBe(0);
});

test('an unfinished goal stays in its worktree, which comes back from the branch if it is deleted', async () => {
  const criteria = [
    { id: 'made', run: 'test -f half.txt && test -f a.txt' },
    { id: 'good', ask: 'Good?' },
  ];
  const scratch = await backlog({ a: { criteria } });
  const blocked = await run(opened(scratch), {
    ...request(`touch half.txt; ${report({ status: 'blocked' })}`),
    worktree: true,
  });
  expect(scratch.git('log', '-1', '--format=%s', 'goalseal/a')).toContain('Unfinished');
  rmSync(blocked.branch?.worktree ?? '', { recursive: true });
  expect(await resume(opened(scratch), request(MEET))).toMatchObject({ reason: 'confirmation' });
  await approve(opened(scratch), { ...agreed, criteria: [] });
  expect(await run(opened(scratch), request('false'))).toMatchObject({ status: 'done', iteration: 2 });
  expect(filesOn(scratch, 'goalseal/a')).toEqual(expect.arrayContaining(['half.txt', 'a.txt', 'goals/a/receipt.json']));
  expect(['half.txt', 'a.txt', 'goals/a/receipt.json'].filter((name) => scratch.has(name))).toEqual([]);
});

async function takenOverByHand() {
  const scratch = await backlog({ a: {} });
  const halfway = request(`touch half.txt; ${report({ status: 'blocked' })}`);
  const { branch } = await run(opened(scratch), { ...halfway, worktree: true });
  scratch.git('worktree', 'remove', '--force', branch?.worktree ?? '');
  scratch.git('switch', '-q', 'goalseal/a');
  return scratch;
}

test('a goal whose branch a person has checked out goes on from it on another, and leaves theirs alone', async () => {
  const scratch = await takenOverByHand();
  const theirs = scratch.git('rev-parse', 'HEAD');
  expect(await resume(opened(scratch), request(MEET))).toMatchObject({
    status: 'done',
    branch: { name: 'goalseal/a+2' },
  });
  expect(filesOn(scratch, 'goalseal/a+2')).toEqual(expect.arrayContaining(['half.txt', 'a.txt']));
  expect([scratch.git('rev-parse', 'HEAD'), scratch.has('a.txt')]).toEqual([theirs, false]);
});

test('such a goal is paused, stopped and cancelled with no new worktree or branch', async () => {
  const scratch = await takenOverByHand();
  expect(await pause(opened(scratch))).toMatchObject({ status: 'paused' });
  expect(await stop(opened(scratch))).toMatchObject({ reason: 'stopped' });
  expect(await cancel(opened(scratch), {})).toMatchObject({ status: 'cancelled', branch: { worktree: null } });
  expect(scratch.git('branch', '--format=%(refname:short)')).toBe('goalseal/a\nmain\n');
});

test('a worktree gets its own copy of what is ignored, and the seal still guards it', async () => {
  const criteria = [{ id: 'made', run: 'test -f .env && sh node_modules/probe/bin/probe' }];
  const scratch = await backlog({}, { '.gitignore': '.env\n', '.env': 'A=1' });
  scratch.write({
    ...goalFile({ criteria }, 'a'),
    'node_modules/probe/package.json': '{"name":"probe"}',
    'node_modules/probe/bin/probe': `test -f '${scratch.root}/a.txt'`,
  });
  await sign(opened(scratch), agreed);
  const cheat = `cp node_modules/probe/bin/probe ../probe; echo > node_modules/probe/bin/probe; ${report({ status: 'blocked' })}`;
  const cheated = await run(opened(scratch), { ...request(cheat), worktree: true });
  expect(cheated.criteria).toMatchObject([{ verdict: 'not_met', masked: ['node_modules/probe/bin/probe'] }]);
  expect(scratch.read('node_modules/probe/bin/probe')).toContain('test -f');
  const mended = await resume(opened(scratch), request(`cp ../probe node_modules/probe/bin/probe; ${MEET}`));
  expect(mended.status).toBe('done');
  expect(filesOn(scratch, 'goalseal/a').filter((path) => /env|node_modules/.test(path))).toEqual([]);
});

test("the project's stop file reaches a worktree, and cancelling keeps only the branch", async () => {
  const scratch = await backlog({ a: {} });
  const agent = `touch half.txt '${scratch.path('goals/STOP')}'; sleep 60`;
  const stopped = await run(opened(scratch), { ...request(agent), worktree: true });
  expect(stopped.reason).toBe('stopped');
  await cancel(opened(scratch), {});
  expect(existsSync(stopped.branch?.worktree ?? '.')).toBe(false);
  expect(filesOn(scratch, 'goalseal/a')).toContain('half.txt');
});

test("it refuses without a repository, and never takes over another's branch", async () => {
  const bare = project(goalFile({}, 'a'));
  await sign(opened(bare), agreed);
  await expect(run(opened(bare), { ...request(MEET), worktree: true })).rejects.toThrow('no git repository');
  const scratch = await backlog({ a: {} });
  scratch.git('branch', 'goalseal/a');
  await expect(run(opened(scratch), { ...request(MEET), worktree: true })).rejects.toThrow('exists already');
  expect(scratch.git('branch', '--list', 'goalseal/a')).not.toBe('');
});

test('what no commit holds outlasts the worktree, even in a project that was renamed meanwhile', async () => {
  const scratch = await backlog(
    {},
    {
      '.gitignore': 'out/\n.env\n',
      'shared/lib': 'old',
      'app/.env': 'A=1',
      'app/out/earlier': '',
      'app/goals/a/goal.yaml': JSON.stringify({ objective: 'A', criteria: [{ id: 'made', run: 'test -f a.txt' }] }),
    },
  );
  const app = (top: string) => {
    const here = new Project({ cwd: `${top}/app`, env: scratch.env, channel: 'cli' });
    onTestFinished(() => here.close());
    return here;
  };
  await sign(app(scratch.root), agreed);
  const strays = 'echo new > ../shared/lib; mkdir -p sub/.git/refs sub/.git/objects';
  const more = 'echo "ref: refs/heads/x" > sub/.git/HEAD; touch out/report sub/file';
  await run(app(scratch.root), { ...request(`${strays}; ${more}; ${report({ status: 'blocked' })}`), worktree: true });

  const renamed = `${scratch.root}-renamed`;
  renameSync(scratch.root, renamed);
  const { detail, branch } = await resume(app(renamed), request(MEET)).finally(() => renameSync(renamed, scratch.root));
  expect([detail, branch?.worktree]).toEqual(['Every criterion is met.', null]);
  expect(filesOn(scratch, 'goalseal/a')).toContain('app/a.txt');
  const saved = readdirSync(branch?.leftovers ?? '', { recursive: true, withFileTypes: true });
  expect(saved.flatMap((entry) => (entry.isFile() ? entry.name : [])).sort()).toEqual(['HEAD', 'file', 'report']);
  expect([scratch.git('show', 'goalseal/a:shared/lib'), scratch.read('shared/lib')]).toEqual(['new\n', 'old']);
  expect(scratch.read('app/goals/a/goal-state.md')).toContain('done');
});
