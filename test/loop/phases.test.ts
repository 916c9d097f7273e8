import { expect, test } from 'vitest';
import { Project } from '../../src/operations/project.ts';
import { run } from '../../src/operations/running/run.ts';
import { submit } from '../../src/operations/running/submit.ts';
import { close } from '../../src/operations/steering/close.ts';
import { direct } from '../support/direct.ts';
import { report } from '../support/goals.ts';
import { web } from '../support/web.ts';

const NOTE = { id: 'note', file: 'note.md' };
const WRITE = 'echo Written. > note.md';
const SOUND = { summary: 'No note yet.', claims: [{ text: 'The note is missing.', cites: ['check:note'] }] };
const INVENTED = { ...SOUND, claims: [{ text: 'All is well.', cites: ['s00000000'] }] };
const providers = (goal) =>
  goal.events('phase_finished').map(({ outcome }) => `${outcome.phase} ${outcome.provider.name}`);

function verdicts(verdict: string, more: object[] = [], criterion = 'good') {
  const judged = { criterion, verdict, reason: 'It lacks a date.', evidence: ['file:note.md'] };
  const note = { criterion: 'note', verdict: 'met', reason: 'It is there.', evidence: ['check:note'] };
  return report({ verdicts: [judged, note, ...more], next: verdict === 'met' ? 'close' : 'continue', reason: 'So.' });
}

test('sources cost no model call: only what is new reaches the one turn, and a gap is named', async () => {
  const server = await web();
  const sources = [
    { id: 'log', files: 'log/*' },
    { id: 'down', url: `${server.url}/gone` },
  ];
  const goal = await direct({ criteria: [NOTE], sources }, { 'log/a.txt': 'The pump leaks.' });
  expect(await goal.run('echo The valve sticks. > log/b.txt', WRITE)).toMatchObject({ status: 'done' });
  const [first, second] = goal.scratch.briefings;
  expect(goal.scratch.briefings).toHaveLength(2);
  expect(first).toMatch(/\[gap:down\].*404[\s\S]*The pump leaks/);
  expect([second?.includes('valve sticks'), second?.includes('pump leaks')]).toEqual([true, false]);
  expect(second).toContain('earlier.txt');
});

test('a source that asks waits for its answer, and a source may not change the workspace', async () => {
  const goal = await direct({ criteria: [NOTE], sources: [{ id: 'mood', ask: 'How is the team?' }] });
  expect(await goal.run(WRITE)).toMatchObject({ reason: 'blocked', detail: 'A question for you: How is the team?' });
  expect(await goal.resume('Tired.')).toMatchObject({ status: 'done' });
  expect(goal.scratch.briefings[0]).toMatch(/goal-signals>[\s\S]*Tired\./);

  const messy = await direct({ criteria: [NOTE], sources: [{ id: 'messy', run: 'touch mess' }] });
  expect(await messy.run(WRITE)).toMatchObject({ reason: 'scope', detail: expect.stringContaining('mess') });
});

test('an unsound answer is sent back once with its errors, and then halts', async () => {
  const contract = { criteria: [NOTE], phases: { orient: {} } };
  const goal = await direct(contract);
  expect(await goal.run(report(INVENTED), report(SOUND), WRITE)).toMatchObject({ status: 'done', iteration: 1 });
  expect(goal.scratch.briefings[1]).toContain('claims[0].cites: nothing recorded is named s00000000');
  expect(goal.scratch.briefings[2]).toContain('1. The note is missing.');

  const stubborn = await direct(contract);
  expect(await stubborn.run('echo "{" > "$GOALSEAL_REPORT"')).toMatchObject({ reason: 'agent_failed', iteration: 0 });
  expect(stubborn.scratch.briefings).toHaveLength(2);
});

test('a phase that changes a file halts', async () => {
  const goal = await direct({ criteria: [NOTE], phases: { orient: {} } });
  const ending = await goal.run(`${WRITE}; ${report(SOUND)}`);
  expect(ending).toMatchObject({
    reason: 'scope',
    detail: 'Only act may change the workspace, and orient changed note.md.',
  });
});

test('an agent that is missing or cannot start falls back to the built-in provider, and a denial never does', async () => {
  const goal = await direct({
    criteria: [NOTE],
    phases: { orient: { agent: 'codex' }, decide: { command: 'no-such' } },
  });
  expect(await goal.run(WRITE)).toMatchObject({ status: 'done' });
  expect(providers(goal)).toEqual(['orient built-in', 'decide built-in']);
  expect(goal.events('phase_finished')[0].outcome.provider.reason).toBe('codex is not on PATH.');

  const denied = await direct(
    { criteria: [NOTE], phases: { orient: { command: './plain.txt' } } },
    { 'plain.txt': 'x' },
  );
  expect(await denied.run(WRITE)).toMatchObject({ reason: 'agent_failed', iteration: 0 });
});

test("an agent's decision picks among actions, and the risks that it left out reach the approval", async () => {
  const option = (action) => ({ title: 'So.', action, rationale: 'Why not.', confidence: 0.6, reversible: true });
  const actions = [
    { id: 'draft', run: WRITE, needs: ['warned'], gives: ['note'] },
    { id: 'warn', run: 'true', gives: ['warned'], outward: true, undo: 'true' },
  ];
  const goal = await direct({ criteria: [NOTE], actions, phases: { decide: {}, risk: {} } });
  const risks = [{ risk: 'It is night there.', severity: 'low' }];
  await goal.run(report({ options: [option('draft')] }), report({ options: [option('warn')] }), report({ risks }));
  expect(goal.scratch.briefings[1]).toContain('draft needs warned, so it cannot be first');
  await goal.approve();
  expect(goal.shown.at(-1)).toMatchObject({ step: { action: 'warn' }, risks });
});

test('a rubric is judged once the rest is met, is only attested, and its reason reaches the next turn', async () => {
  const goal = await direct({ criteria: [NOTE, { id: 'good', rubric: 'It is dated.' }], budget: { iterations: 2 } });
  const ending = await goal.run(WRITE, verdicts('not_met'), 'echo Today. >> note.md', verdicts('met'));
  expect(ending).toMatchObject({ status: 'done', criteria: [{ strength: 'proved' }, { strength: 'attested' }] });
  expect(goal.scratch.briefings[1]).toContain('+Written.');
  expect(goal.scratch.briefings[2]).toContain('It lacks a date.');
});

test('a refusal does not wear down: unchanged work is not judged again', async () => {
  const goal = await direct({ criteria: [NOTE], critic: true });
  const ending = await goal.run(WRITE, verdicts('not_met', [], 'critic:diff'), verdicts('met', [], 'critic:diff'));
  expect(ending).toMatchObject({ reason: 'stalled' });
  expect(goal.events('turn_intended').filter(({ intent }) => intent.phase)).toHaveLength(1);
});

test('a critic that fails to answer leaves the goal not done, and a reviewer cannot pass a red check', async () => {
  const silent = await direct({ criteria: [NOTE], critic: true, phases: { review: { command: 'no-such' } } });
  expect(await silent.run(WRITE)).toMatchObject({ reason: 'agent_failed', criteria: [{}, { verdict: 'unverified' }] });

  const lenient = await direct({ criteria: [NOTE], phases: { review: {} } });
  const pass = {
    verdicts: [{ criterion: 'note', verdict: 'met', reason: 'Fine.', evidence: ['check:note'] }],
    next: 'close',
    reason: 'So.',
  };
  expect((await lenient.run('true', report(pass))).detail).toContain('note is not_met, and no review can change that');
});

test('a specification waits for approval, and each turn then takes one slice', async () => {
  const goal = await direct({ criteria: [NOTE], spec: true, 'stall-after': 1 });
  const spec = { strategy: 'Slowly.', specification: 'A note.', slices: ['Think.', 'Write.'] };
  expect(await goal.run(report(spec), 'true', WRITE)).toMatchObject({ reason: 'approval' });
  await goal.approve();
  expect(goal.shown.at(-1).spec).toEqual(spec);
  expect(await goal.run()).toMatchObject({ status: 'done' });
  expect(goal.scratch.briefings.slice(1).map((text) => text.match(/Slice .*/)?.[0])).toEqual([
    'Slice 1 of 2: Think.',
    'Slice 2 of 2: Write.',
  ]);
});

test('each phase runs alone, and a submitted document is validated like any other', async () => {
  const goal = await direct({ criteria: [NOTE] });
  const phase = (through, agent = {}) => run(goal.here, { ...goal.base, through, agent });
  expect(await phase('observe')).toMatchObject({ status: 'ready', stale: false });
  await expect(submit(goal.here, { phase: 'orient', document: INVENTED })).rejects.toThrow(/nothing recorded is named/);
  expect(await submit(goal.here, { phase: 'orient', document: SOUND })).toMatchObject({ status: 'ready' });
  await phase('decide');
  expect(await phase('act', { command: WRITE })).toMatchObject({ status: 'ready', stale: true, phase: 'review' });
  expect(await phase('review')).toMatchObject({ status: 'done' });
  expect(providers(goal)).toEqual(['observe built-in', 'orient a person', 'decide built-in']);
});

test('close finishes a goal that is met, also past its budget, and cancels one that is not', async () => {
  const server = await web({ '/health': 'state: down' });
  const contract = {
    criteria: [{ id: 'up', url: `${server.url}/health`, contains: 'state: up' }],
    budget: { iterations: 1 },
  };
  const [lost, won] = [await direct(contract), await direct(contract)];
  expect(await won.run('true')).toMatchObject({ reason: 'budget' });
  expect(await close(lost.here, lost.base)).toMatchObject({
    status: 'cancelled',
    detail: expect.stringContaining('up not met'),
  });
  server.routes['/health'] = 'state:\r\n  up';
  expect(await close(won.here, won.base)).toMatchObject({ status: 'done' });
});

test("a worker's critic is the worker's own agent", async () => {
  const { scratch, here, base } = await direct({ criteria: [NOTE], critic: true });
  const worker = new Project({ ...here.caller, channel: 'fleet' });
  const agent = { command: scratch.agent(WRITE, verdicts('met', [], 'critic:diff')) };
  expect(await run(worker, { ...base, agent })).toMatchObject({ status: 'done' });
});
