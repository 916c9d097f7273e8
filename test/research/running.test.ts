import { expect, test } from 'vitest';
import { budgetLeft } from '../../src/goal/state/state.ts';
import { listResearch } from '../../src/operations/research/knowledge.ts';
import { stopResearch } from '../../src/operations/research/runs.ts';
import { researchRuns } from '../../src/operations/research/status.ts';
import { MODELS, scripted, toolsOf, use } from '../agents/scripted-model.ts';
import { install } from '../agents/support.ts';
import { project } from '../support/project.ts';
import { fake } from '../support/secrets.ts';
import { answering, ask, finding, INJECTION, open, QUESTION } from './support.ts';

const TIME = 'The Lumen ferry crossing takes 45 minutes.';
const FILES = {
  'docs/adr/0001-ferry.md': `\ufeff# Take the ferry\r\n\r\nDate: 2024-05-01\r\n\r\n${TIME}\r\n\r\nA Lumen ferry ticket costs 12 euros.\r\n`,
};
const PLAN = { subQuestions: ['Lumen crossing time', 'Lumen ticket cost'] };
const READ = { findings: [finding('It takes 45 minutes.', ['docs/adr/0001-ferry.md', TIME])] };
const until = (condition: () => unknown) => expect.poll(condition, { timeout: 30_000 }).toBeTruthy();

test('at the cap it stops, and lists what it skipped', async () => {
  const scratch = project(FILES);
  const agent = answering(scratch, { ...PLAN, usd: 1 }, { ...READ, usd: 1 });
  expect(await ask(scratch, { agent })).toMatchObject({
    truncated: true,
    skipped: ['Have the model read for: Lumen ticket cost'],
    limits: expect.arrayContaining(['The cap is reached: usd $2.00 of $2.00.']),
    findings: [{ claim: 'It takes 45 minutes.', grade: 'medium' }],
    sources: [{ kind: 'decision', date: '2024-05-01', title: 'Take the ferry' }],
    cost: { calls: 2, usd: 2, tokens: null },
  });
});

test('a cap that was asked for ends a run whose agent does not report, and the passages remain', async () => {
  const scratch = project(FILES);
  const record = await ask(scratch, { agent: answering(scratch, PLAN), cap: { microUsd: 5e6 } });
  expect(record).toMatchObject({ truncated: true, method: { agent: null }, cost: { calls: 1, usd: null } });
  expect(record.limits[0]).toContain('did not report usd');
  expect(record.findings.map(({ claim }) => claim)).toContain(TIME);
});

test('the built-in agent reads with no memory to write to, also where its price is unknown', async () => {
  const { scratch, server } = await scripted([use('report', { json: JSON.stringify(READ) })], FILES);
  const agent = { name: 'api', model: MODELS.compatible, bypass: true };
  const record = await ask(scratch, { agent, depth: 'quick', allowsWeb: async () => false });
  expect(record).toMatchObject({
    findings: [{ claim: 'It takes 45 minutes.' }],
    cost: { tokens: server.tokens, usd: null },
  });
  expect(server.calls.flatMap(toolsOf)).not.toContain('memory');
  await expect(ask(scratch, { agent, cap: { microUsd: 1e6 } })).rejects.toThrow('api does not report usd');
});

test.runIf(process.platform === 'linux')(
  'a host whose network stays open reads nothing, unless a person accepts that',
  async () => {
    const scratch = project(FILES);
    install(scratch, 'claude', `touch '${scratch.path('started')}'`);
    await expect(ask(scratch, { agent: {} })).rejects.toThrow("claude can't be kept off the network here");
    const accepted = { agent: { network: true }, depth: 'quick' } as const;
    await expect(ask(scratch, accepted, { CLAUDECODE: '1' })).rejects.toThrow('Only a person');
    expect(scratch.has('started')).toBe(false);
    await ask(scratch, accepted);
    expect(scratch.has('started')).toBe(true);
  },
);

test('a deep run follows up, and answers that make no sense are counted or listed', async () => {
  const scratch = project(FILES);
  const odd = [7, { claim: 'No evidence.' }, { ...READ.findings[0], claim: `Use ${fake.githubToken}.` }];
  const agent = answering(
    scratch,
    { subQuestions: ['Lumen crossing'] },
    { findings: odd, followUps: ['Lumen ticket'] },
    READ,
  );
  expect(await ask(scratch, { agent, depth: 'deep' })).toMatchObject({
    method: { subQuestions: ['Lumen crossing', 'Lumen ticket'] },
    dropped: { findings: 3 },
    findings: [{ claim: 'It takes 45 minutes.' }],
  });
  const { skipped } = await ask(scratch, { agent: { command: 'echo sorry' }, depth: 'quick' });
  expect(skipped).toEqual([expect.stringContaining('gave no JSON object')]);
});

test("the cap lies inside a goal's budget: held back while it runs, and charged even if it dies", async () => {
  const scratch = project(FILES);
  await scratch.sign({ criteria: [{ id: 'done', run: 'test -f done' }], budget: { usd: 1.5 } });
  const state = () => open(scratch).stateOf('goal');
  const agent = scratch.agent(`echo '${JSON.stringify({ ...PLAN, usd: 0.5 })}' > "$GOALSEAL_REPORT"`, 'sleep 60');
  const { child, ended } = scratch.launch([
    'research',
    QUESTION,
    '--goal',
    'goal',
    '--cap-usd',
    '1.25',
    '--agent-cmd',
    agent,
  ]);
  await until(() => scratch.has('../agent/briefing-2'));
  expect(budgetLeft(state()).microUsd).toBe(250_000);
  expect(researchRuns(open(scratch))).toMatchObject([{ state: 'active', goal: 'goal', usage: { usd: 0.5 } }]);

  child.kill('SIGKILL');
  await ended;
  expect(await scratch.json('status')).toMatchObject({ slug: 'goal', research: [{ state: 'stale' }] });

  const costly = { command: `echo '${JSON.stringify({ ...PLAN, usd: 1 })}' > "$GOALSEAL_REPORT"` };
  const { limits, goal } = await ask(scratch, { goal: 'goal', agent: costly });
  expect([goal, limits[0]]).toEqual(['goal', 'The cap is reached: usd $1.00 of $1.00.']);
  expect(state()).toMatchObject({ loans: [], usage: { microUsd: 1_500_000, iterations: 0 } });
  expect(researchRuns(open(scratch))).toEqual([]);
  await expect(ask(scratch, { goal: 'goal' })).rejects.toThrow('goal has no usd to spare');
  expect(researchRuns(open(scratch))).toEqual([]);
});

test.each([
  ['goalseal stop', (scratch) => scratch.cli('stop')],
  ['goals/STOP', (scratch) => scratch.write({ 'goals/STOP': '' })],
])('%s ends the model and the run', async (cause, stop) => {
  const scratch = project(FILES);
  const running = ask(scratch, { agent: { command: scratch.agent('sleep 600') } });
  await until(() => scratch.has('../agent/briefing-1'));
  await stop(scratch);
  const { truncated, limits, cost } = await running;
  expect([truncated, limits[0], cost.calls]).toEqual([true, expect.stringContaining(cause), 1]);
  expect(await stopResearch(open(scratch))).toEqual([]);
});

test('the time cap ends a model that hangs', async () => {
  const { limits } = await ask(project(FILES), { agent: { command: 'sleep 600' }, cap: { ms: 200 } });
  expect(limits[0]).toBe('The cap is reached: time 0.2s.');
});

test('what it could not store or read is refused before it starts', async () => {
  const scratch = project({ 'scan.pdf': '%PDF-1.7' });
  for (const value of [fake.githubToken, fake.ssn]) {
    const refusal = await ask(scratch, { question: `Whose is ${value}?` }).catch((error) => error);
    expect(refusal.message).toContain('so it was not stored');
    expect(refusal.message).not.toContain(value);
  }
  await expect(ask(scratch, { question: ' ? ' })).rejects.toThrow('is empty');
  await expect(ask(scratch, { documents: ['scan.pdf'] })).rejects.toThrow('is not text');
  await expect(ask(scratch, { documents: ['gone.md'] })).rejects.toThrow('does not exist');
  await expect(ask(scratch, { trusted: ['example.com'] }, { AI_AGENT: '1' })).rejects.toThrow('Only a person');
  scratch.write({ 'goals/STOP': '' });
  await expect(ask(scratch)).rejects.toThrow('goals/STOP exists');
});

test('a note counts as informal, markup stays text, and a record says when the screen was off', async () => {
  const scratch = project({
    '.agent/memory/trip.md': `The Lumen ferry crossing <img src=x> ![a](b) is slow.\n\n${INJECTION} Lumen crossing.`,
    '.agent/memory/goals-research/99999999.json': '{"not": "a record"}',
  });
  const record = await ask(scratch);
  expect(record.findings).toMatchObject([{ grade: 'low', why: 'only informal sources' }]);
  expect(scratch.read(record.files[0])).not.toMatch(/(?<!\\)<img|!\[a/);
  expect(await ask(scratch, { screens: false })).toMatchObject({
    screened: false,
    injections: [],
    findings: { length: 2 },
  });
  expect(listResearch(open(scratch)).records).toHaveLength(2);
});

test('stored sources do not crowd a note out of the search', async () => {
  const stored = Array.from({ length: 110 }, (_, at) => [`.agent/memory/goals-research-sources/${at}.md`, QUESTION]);
  const scratch = project({ ...Object.fromEntries(stored), '.agent/memory/trip.md': TIME });
  expect((await ask(scratch)).sources).toMatchObject([{ kind: 'memory', place: '/memories/trip.md' }]);
});

test('HTML that is nested too deeply is passed over in the project, and refused as a document', async () => {
  const scratch = project({ 'deep.html': '<div>'.repeat(1001) + `${QUESTION} `.repeat(20), 'ferry.md': TIME });
  expect(await ask(scratch)).toMatchObject({
    findings: [{ claim: TIME }],
    limits: expect.arrayContaining([expect.stringContaining('deep.html was not read')]),
  });
  await expect(ask(scratch, { documents: ['deep.html'] })).rejects.toMatchObject({ code: 'bad_input' });
});
