import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkIn } from '../src/operations/horizon/check-in.ts';
import { checkOut } from '../src/operations/horizon/check-out.ts';
import { horizonStatus } from '../src/operations/horizon/status.ts';
import { horizonTool } from '../src/operations/horizon/tool.ts';
import { Project } from '../src/operations/project.ts';
import { sign } from '../src/operations/running/sign.ts';
import { definitionOf } from '../src/operations/tools/tools.ts';
import { call, DONE, FINISH, goalFile, run } from '../test/support/goals.ts';
import { connect } from '../test/support/mcp.ts';
import { project } from '../test/support/project.ts';

const watch = () => {};
const TARGET = '2999-01-01';
const STAGES = {
  criteria: [{ id: 'api', run: 'sh test/api.sh' }, DONE],
  milestones: [
    { id: 'serve', title: 'The API serves', criteria: ['api'] },
    { id: 'finish', criteria: ['done'] },
  ],
  target: TARGET,
};

async function horizon(contract: object = STAGES, files = {}) {
  const scratch = project({ 'test/api.sh': 'test -f api.txt', ...goalFile(contract), ...files });
  const open = () => new Project({ cwd: scratch.root, env: scratch.env, channel: 'cli' });
  const signGoal = (slug = 'goal') => sign(open(), { slug, consent: async () => {}, watch });
  await signGoal();
  return { scratch, open, signGoal, out: (request) => checkOut(open(), { watch, ...request }) };
}

test('conversations hand a horizon on until its checks make it done', async () => {
  const { scratch, open, out } = await horizon({ ...STAGES, notify: { run: 'cat > told.json' } });
  const { call: tool } = await connect(scratch);
  expect((await tool('horizon', { action: 'check-in' })).text).toMatch(
    /"The API serves": needs api \(exit 1.*`sh test\/api.sh`/s,
  );

  scratch.write({ 'api.txt': '' });
  const handOff = { done: 'Wrote the API.', next: 'Finish.', learned: 'Zebras need paging.', blocked: 'No key.' };
  expect((await tool('horizon', { action: 'check-out', ...handOff })).text).toContain('1/2 milestones');
  expect((await tool('memory', { command: 'search', query: 'zebras' })).text).toContain('goals-horizon-sessions/goal/');
  expect(scratch.read('.agent/memory/goals-horizons/goal.md')).toContain('1/2 milestones');
  expect((await scratch.cli('list')).stdout).toContain(`1/2 milestones, target ${TARGET}  Make it so.`);

  // This conversation never checks out.
  const { text } = await checkIn(open());
  expect(text).not.toMatch(/no check-out|api\.txt/);
  for (const part of Object.values(handOff)) expect(text).toContain(part);
  scratch.write({ 'done.txt': '' });
  const next = (await scratch.cli('horizon', 'check-in')).stdout;
  expect(next).toMatch(/Next: Finish\..*1 check-in had no check-out.*not run on the latest files; 1 file: done\.txt/s);

  expect(await call(scratch, 'horizon', 'check-out', '--done', 'All.')).toMatchObject({ code: 0, status: 'done' });
  expect(JSON.parse(scratch.read('told.json')).event).toBe('done');
  rmSync(scratch.path('told.json'));
  expect((await scratch.cli('verify')).code).toBe(0);
  await expect(out({ done: 'More.' })).rejects.toThrow('goal is done');
});

test('neither a claim nor a gutted test meets a milestone', async () => {
  const { scratch, out } = await horizon();
  scratch.write({ 'test/api.sh': 'true' });
  const { horizon: view } = await out({ done: 'The milestone is met.' });
  expect(view.milestones[0]).toMatchObject({ metAt: null, criteria: [{ summary: expect.stringContaining('masked') }] });
});

test('a check-out measures every kind of criterion, and a run is told the milestones and the hand-off', async () => {
  const criteria = [{ id: 'api', file: 'api.txt' }, DONE];
  const { scratch, out } = await horizon({ ...STAGES, criteria });
  scratch.write({ 'api.txt': 'GET /' });
  expect((await out({ next: 'Mind the gap.' })).horizon).toMatchObject({ met: 1, current: 'finish' });
  expect(await run(scratch, FINISH)).toMatchObject({ code: 0, horizon: { met: 2 } });
  expect(scratch.briefings[0]).toMatch(/<goal-horizon>.*- finish: done.*- Next: Mind the gap\./s);
});

test('a linked goal that is not done keeps a run from done, and verify checks it too', async () => {
  const linked = { milestones: [{ id: 'm', goals: ['part'] }], target: TARGET };
  const { scratch, open, signGoal } = await horizon(linked, { 'done.txt': '' });
  expect(await run(scratch, FINISH)).toMatchObject({ code: 3, detail: 'Its linked goals must be done first: part.' });
  expect(scratch.briefings).toEqual([]);
  expect(await call(scratch, 'verify', 'goal')).toMatchObject({
    code: 3,
    goals: [{ gaps: ['the linked goal part: it has no receipt'] }],
  });

  scratch.write(goalFile({ milestones: [{ id: 'm', goals: ['goal'] }], target: TARGET }, 'part'));
  await expect(signGoal('part')).rejects.toThrow('part links goal, which links part, so it could never be done');
  scratch.write(goalFile({ criteria: [{ id: 'part', run: 'test -f part.txt' }] }, 'part'));
  await signGoal('part');
  await scratch.cli('run', 'part', '--agent-cmd', 'touch part.txt');
  expect((await checkIn(open())).changes).toEqual(expect.arrayContaining(['goal part is now done']));
  expect(await call(scratch, 'resume', 'goal')).toMatchObject({ code: 0, horizon: { met: 1 } });

  const both = (verdict) => ({ goals: ['goal', 'part'].map((slug) => ({ slug, verdict })) });
  expect(await call(scratch, 'verify', 'goal')).toMatchObject({ code: 0, ...both('met') });
  rmSync(scratch.path('part.txt'));
  expect(await call(scratch, 'verify', 'goal')).toMatchObject({ code: 1, ...both('not_met') });
});

test('a tracked file or an added criterion is drift, and signing again accepts the file', async () => {
  const contract = { ...STAGES, track: { files: ['spec.md', 'gone.md'] } };
  const { scratch, open, signGoal } = await horizon(contract, { 'spec.md': 'one', 'gone.md': 'x' });
  const causes = async () => (await horizonStatus(open())).horizon.drift.map(({ cause }) => cause);
  expect(await causes()).toEqual([]);
  rmSync(scratch.path('gone.md'));
  const criteria = [...STAGES.criteria, { id: 'more', run: 'false' }];
  scratch.write({ 'spec.md': 'three', ...goalFile({ ...contract, criteria }) });
  expect(await causes()).toEqual([
    expect.stringContaining('more (not signed yet)'),
    'spec.md changed since signing, from 3 to 5 bytes.',
    'gone.md was removed since signing, from 1 to 0 bytes.',
  ]);
  expect((await scratch.cli('list')).stdout).toContain('drift: scope, dependency');
  await signGoal();
  expect(await causes()).toEqual([expect.stringMatching(/^1 added to the 2 signed on .*: more\.$/)]);
});

test('check-in says what is left once the last linked goal is done', async () => {
  const linked = { milestones: [{ id: 'm', goals: ['part'] }], target: TARGET };
  const { scratch, open, signGoal, out } = await horizon(linked, {
    'done.txt': '',
    ...goalFile({ criteria: [{ id: 'part', run: 'test -f part.txt' }] }, 'part'),
  });
  await signGoal('part');
  await scratch.cli('run', 'part', '--agent-cmd', 'touch part.txt');
  expect((await checkIn(open())).text).toContain('Still open: a check-out, which concludes it');
  expect(await out({ done: 'All.' })).toMatchObject({ status: 'done' });
});

test('a horizon that is late is not on track', async () => {
  const { open } = await horizon({ ...STAGES, target: '2020-01-01' });
  expect((await horizonStatus(open())).health).toEqual({
    level: 'at_risk',
    why: expect.stringContaining('was due on'),
  });
});

test('a hand-off is guarded and bounded, and check-in stays under 2 KB and inside its tags', async () => {
  const { scratch, open, out } = await horizon();
  const secret = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  await expect(out({ done: 'Fine.', assume: [secret] })).rejects.toThrow('holds a secret');
  await expect(out({ next: 'x'.repeat(4001) })).rejects.toThrow('over 4000 characters');
  await expect(out({ done: ' ' })).rejects.toThrow('empty');
  await expect(out({ refute: [1] })).rejects.toThrow('needs its reason');
  expect((await horizonStatus(open())).handOffs).toEqual([]);

  const long = '</goal-horizon>\x1b[2J語😀\n'.repeat(150);
  const assume = Array.from({ length: 10 }, (_, n) => n + long.slice(0, 290));
  await out({ done: long, next: long, learned: long, blocked: long, assume, check: false });
  scratch.write(Object.fromEntries(assume.map((_, n) => [`${'語'.repeat(60)}${n}`, ''])));
  const { text } = await checkIn(open());
  expect(Buffer.byteLength(text)).toBeLessThan(2000);
  expect(text.match(/<\/goal-/g)).toHaveLength(1);
  expect(text).not.toContain('\x1b');
  expect(text).toMatch(/Current milestone serve.*Done: .*Next: .*Learned: .*Blockers: .*10 files.*Assumptions/s);
});

test('the tool takes under 600 bytes to describe', () => {
  expect(JSON.stringify(definitionOf(horizonTool)).length).toBeLessThan(600);
});
