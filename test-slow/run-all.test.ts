import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Goal } from '../src/loop/goal.ts';
import { runtime } from '../src/loop/runner.ts';
import { SharedBudget } from '../src/loop/shared-budget.ts';
import { integrate } from '../src/operations/parallel/integrate.ts';
import { runAll } from '../src/operations/parallel/run-all.ts';
import { run } from '../src/operations/running/run.ts';
import { backlog, filesOn, MEET, opened, request } from '../test/batch/support.ts';
import { call, goalFile, report } from '../test/support/goals.ts';
import type { Scratch } from '../test/support/scratch.ts';

function all(scratch: Scratch, agent: string, jobs: number, caps = {}) {
  return runAll(opened(scratch), { ...request(agent), jobs, caps });
}

function endings({ goals }: { goals: { slug: string; status: string; reason: string | null }[] }) {
  return Object.fromEntries(goals.map(({ slug, status, reason }) => [slug, reason ?? status]));
}

/** No agent gets past this until `count` have reached it. */
function together(scratch: Scratch, count: number) {
  const file = `'${scratch.path('../arrived')}'`;
  return `echo "$PWD" >> ${file}; while [ $(wc -l < ${file}) -lt ${count} ]; do sleep 0.05; done`;
}

test('goals run side by side, each after those it names and on top of their work', async () => {
  const both = { id: 'made', run: 'test -f a.txt && test -f b.txt && test -f last.txt' };
  const scratch = await backlog({
    last: { after: ['a', 'b'], criteria: [both] },
    a: {},
    b: {},
    loop: { after: ['loop'] },
  });
  scratch.write(goalFile({}, 'unsigned'));
  await expect(run(opened(scratch), { ...request(MEET), slug: 'last' })).rejects.toThrow(
    'comes after a, which is ready',
  );

  const agent = `${together(scratch, 2)}; ${MEET}`;
  const batch = await call(scratch, 'run', '--all', '--jobs', '3', '--integrate', '--agent-cmd', agent);
  expect(endings(batch)).toEqual({ a: 'done', b: 'done', last: 'done', loop: 'ready', unsigned: 'draft' });
  expect(batch).toMatchObject({ code: 3, usage: { iterations: 3 }, integration: { status: 'done' } });
  expect(batch.goals.at(-1).obstacle).toBe('It comes after loop, which is ready.');
  expect(new Set(scratch.read('../arrived').trim().split('\n')).size).toBe(3);
  expect(filesOn(scratch, 'goalseal/a')).not.toContain('b.txt');
  expect(filesOn(scratch, 'goalseal-integration')).toContain('goals/last/receipt.json');
  expect(scratch.has('a.txt')).toBe(false);
});

test('goals share one budget, reserve their part first, and stay ready once it is spent', async () => {
  const scratch = await backlog({ a: {}, b: {}, c: {} });
  const agent = `${together(scratch, 2)}; ${report({ tokens: 50 })}`;
  const batch = await all(scratch, agent, 2, { tokens: 100 });
  expect(batch).toMatchObject({
    usage: { iterations: 2, tokens: 100 },
    cutShort: 'The overall budget is spent: tokens.',
  });
  expect(endings(batch)).toEqual({ a: 'ready', b: 'ready', c: 'ready' });
  const intent = opened(scratch).chainOf('a')?.latest('turn_intended')?.intent;
  expect(intent?.reserved.tokens).toBe(50);

  // A turn that reports nothing is taken to have spent its share.
  expect((await all(scratch, 'true', 1, { tokens: 100 })).usage.iterations).toBe(1);
  const last = await all(scratch, MEET, 3, { iterations: 1 });
  expect(Object.values(endings(last)).sort()).toEqual(['done', 'ready', 'ready']);
});

test('one kill switch ends every agent and starts no other, and an empty queue is only summed up', async () => {
  const scratch = await backlog({ a: {}, b: {}, c: {} });
  const agent = `${together(scratch, 2)}; touch '${scratch.path('goals/STOP')}'; sleep 600`;
  const batch = await all(scratch, agent, 2);
  expect(endings(batch)).toEqual({ a: 'stopped', b: 'stopped', c: 'ready' });
  await scratch.cli('stop', 'c');
  expect(await scratch.cli('run', '--all')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^No goal is ready/),
  });
  expect((await scratch.cli('run', 'a', '--jobs', '2')).code).toBe(2);
});

test('a conflict and then a regression wait for a person, and only a green merge gets the branch', async () => {
  const saying = (word: string) => ({ criteria: [{ id: 'says', run: `grep -q ${word} words.txt` }] });
  const scratch = await backlog({ a: saying('a'), b: saying('b') }, { 'words.txt': '' });
  await all(scratch, 'echo "$GOALSEAL_GOAL" > words.txt', 1);
  const again = () => integrate(opened(scratch), request(''));
  const conflict = await again();
  expect(conflict).toMatchObject({ reason: 'conflict', detail: expect.stringContaining('words.txt') });

  scratch.write({ [`${conflict.worktree}/words.txt`]: 'b\n' });
  scratch.git('-C', conflict.worktree ?? '', 'add', 'words.txt');
  expect(await again()).toMatchObject({ reason: 'regression', detail: 'Merged, the work no longer meets a.' });
  expect(scratch.git('branch', '--list', 'goalseal-integration')).toBe('');

  scratch.write({ [`${conflict.worktree}/words.txt`]: 'a b\n' });
  expect(await again()).toMatchObject({ status: 'done', branch: 'goalseal-integration' });
  scratch.git('merge', '-q', 'goalseal-integration');
  expect(scratch.read('words.txt')).toBe('a b\n');
  expect(await again()).toMatchObject({ status: 'done', branch: null });
});

test('a done goal whose work could not be committed fails the batch, and nothing builds on its branch', async () => {
  const scratch = await backlog({ a: {}, b: { after: ['a'] } });
  const lock = scratch.path('.git/refs/heads/goalseal/a.lock');
  const batch = await call(scratch, 'run', '--all', '--agent-cmd', `${MEET}; touch '${lock}'`);
  expect([batch.code, endings(batch)]).toEqual([4, { a: 'done', b: 'ready' }]);
  rmSync(lock);
  expect((await all(scratch, MEET, 1)).goals).toMatchObject([{ obstacle: expect.stringContaining('goalseal run a') }]);
  await expect(integrate(opened(scratch), request(''))).rejects.toThrow('not on its branch yet');
  await run(opened(scratch), { ...request('false'), slug: 'a' });
  expect(filesOn(scratch, 'goalseal/a')).toContain('a.txt');
});

test('research that a turn pays for counts towards the overall budget', async () => {
  const scratch = await backlog({ a: {} });
  const goal = new Goal(opened(scratch).enrol('a'), scratch.env);
  const budget = new SharedBudget({ tokens: 100 });
  await budget.admit(goal, new AbortController().signal);
  goal.chain.execute({ type: 'lend', id: 'r', wanted: {} }, runtime());
  goal.chain.execute({ type: 'repay', id: 'r', spend: { tokens: 120, microUsd: null }, ms: 0 }, runtime());
  await budget.keep(goal);
  expect([budget.usage.tokens, budget.exhaustion]).toEqual([120, 'The overall budget is spent: tokens.']);
});

test('a batch leaves a horizon and a recurring goal in the project', async () => {
  const scratch = await backlog({
    long: { target: '2099-01-01', milestones: [{ id: 'first', criteria: ['made'] }] },
    daily: { every: '24h', expires: '30 days' },
  });
  const { goals } = await all(scratch, MEET, 2);
  const left = { status: 'ready', queued: false, obstacle: expect.stringContaining('runs it here') };
  expect(goals).toMatchObject([left, left]);
  expect(scratch.git('branch', '--list', 'goalseal/*')).toBe('');
});
