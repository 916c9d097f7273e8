import { renameSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { healthOf } from '../../src/goal/views/health.ts';
import { timeline } from '../../src/operations/dashboard/goal-page.ts';
import { markedDiff } from '../../src/operations/dashboard/marked-diff.ts';
import { writeReport } from '../../src/operations/dashboard/report.ts';
import { Project } from '../../src/operations/project.ts';
import { pageDocument } from '../../src/web/document.ts';
import { direct } from '../support/direct.ts';
import { goalFile, run, signed } from '../support/goals.ts';
import { project } from '../support/project.ts';
import type { Scratch } from '../support/scratch.ts';
import { actorFor, after, commands, contractOf, finding, iteration, running } from '../support/story.ts';
import { boardOf } from './support.ts';

const open = (scratch: Scratch, cwd = '.') => new Project({ cwd: scratch.path(cwd), env: scratch.env, channel: 'cli' });

function tell(where: Project, slug: string, ...story: ReturnType<typeof iteration>) {
  const chain = where.enrol(slug);
  where.database.transaction(() => story.map((command) => chain.execute(command, actorFor(chain.state, command))));
}

const failing = (count: number) => finding('not_met', { tests: { failing: count, total: 9 } });
const other = finding('not_met', { criterion: 'other' });
const TWO = {
  criteria: ['tests', 'other'].map((id) => ({ id, run: 'false' })),
  budget: { iterations: 99 },
  'stall-after': 99,
  'max-regressions': 99,
};

test('pages of the timeline hold every iteration once, and mark a regression across their edge', () => {
  const where = open(project());
  const turns = Array.from({ length: 40 }, (_, at) =>
    iteration({}, [at % 2 ? finding('met', { sealed: false }) : failing(1), other]),
  );
  tell(where, 'goal', commands.sign(contractOf(TWO), [failing(1), other]), commands.beginRun(), ...turns.flat());
  const pages = [timeline(where, 'goal')];
  while (pages[0].earlier) pages.unshift(timeline(where, 'goal', pages[0].earlier));
  expect(pages.map(({ columns }) => columns.length)).toEqual([5, 12, 12, 12]);
  expect(pages.flatMap(({ columns }) => columns.map(({ iteration, cells }) => [iteration, cells[0].shift]))).toEqual(
    Array.from({ length: 41 }, (_, at) => [at, at < 2 ? null : at % 2 ? 'regressed' : 'fixed']),
  );
});

test('a masked pass is still marked after an amendment', () => {
  const scratch = project();
  const where = open(scratch);
  const amend = [commands.endRun(), commands.sign(contractOf({ budget: { iterations: 50 } }))];
  for (const [slug, masked] of Object.entries({ caught: ['test/a.js'], honest: undefined })) {
    tell(
      where,
      slug,
      commands.sign(),
      commands.beginRun(),
      ...iteration({}, [finding('not_met', { masked })]),
      ...amend,
    );
  }
  const board = boardOf(scratch);
  board.refresh();
  expect(where.stateOf('caught').signature?.revision).toBe(2);
  expect(Object.fromEntries(board.cards.map(({ slug, wasMasked }) => [slug, wasMasked]))).toEqual({
    caught: true,
    honest: false,
  });
});

test('checks that find the same again take no column, and an unknown cost stays unknown', () => {
  const where = open(project());
  const again = [commands.endRun(), commands.resume(), commands.beginRun()];
  tell(where, 'goal', commands.sign(), commands.beginRun(), ...iteration({}, [failing(2)]));
  tell(where, 'goal', ...again, commands.check(failing(2)), ...again, commands.check(failing(1)));
  const { columns } = timeline(where, 'goal');
  expect(columns.map(({ kind }) => kind)).toEqual(['signed', 'turn', 'recheck']);
  expect(columns[1].cost?.spend).toMatchObject({ tokens: null, microUsd: null });
});

test('health follows its rules', () => {
  const idle = (turns: number, contract = {}) =>
    healthOf(after(running(contract), ...Array(turns).fill(iteration()).flat()));
  expect([0, 1, 2, 3].map((turns) => idle(turns)?.level)).toEqual(['on_track', 'on_track', 'at_risk', 'stalled']);
  expect(idle(8, { 'stall-after': 99 })).toEqual({ level: 'at_risk', why: '80% of its iterations spent' });
  expect(healthOf(after(running(), ...iteration({}, [finding('not_met', { masked: ['a'] })])))?.why).toBe(
    'tests is masked',
  );
  expect(healthOf(after(running(), ...iteration({}, [finding('met')])))).toBeNull();
});

test('the board holds every project, tells only what changed, and survives a damaged or moved one', () => {
  const scratch = project({
    ...goalFile({}, 'draft'),
    'goals/typo/goal.yaml': 'objectiv: x',
    '../b/x': '',
    '../c/x': '',
  });
  const [b, c] = [open(scratch, '../b'), open(scratch, '../c')];
  for (const [where, slug] of [
    [b, 'sound'],
    [b, 'damaged'],
    [c, 'moved'],
  ] as const)
    tell(where, slug, commands.sign());
  b.database.run("UPDATE heads SET state = '{}' WHERE goal = ?", b.enrol('damaged').entry.key);
  renameSync(scratch.path('../c'), scratch.path('../elsewhere'));

  const board = boardOf(scratch);
  const problems = Object.fromEntries(board.refresh().changed.map(({ slug, problem }) => [slug, problem?.code]));
  expect(problems).toEqual({
    draft: undefined,
    typo: 'unreadable',
    sound: undefined,
    damaged: 'unreadable',
    moved: 'gone',
  });
  expect(board.refresh()).toEqual({ changed: [], removed: [] });
  tell(b, 'sound', commands.pause());
  expect(board.refresh().changed).toMatchObject([{ slug: 'sound', status: 'paused' }]);
  expect(() => board.open(board.cards.find(({ slug }) => slug === 'moved')?.ref ?? '')).toThrow('no longer at');
});

test('a diff names odd files rightly, puts protected ones first, and is bounded', async () => {
  const scratch = await signed({ protect: ['z/**'] }, { 'z/kept.txt': 'one\n', 'gone.txt': 'two\n' });
  renameSync(scratch.path('z/kept.txt'), scratch.path('moved out.txt'));
  rmSync(scratch.path('gone.txt'));
  scratch.write({
    'a "quoted" é.txt': 'diff --git a/x b/x\n',
    'blob.bin': new Uint8Array([0, 1]),
    'long.txt': 'line\n'.repeat(20_000),
  });
  expect((await markedDiff(open(scratch), 'goal')).files).toMatchObject([
    { path: 'moved out.txt', note: 'renamed from z/kept.txt', isProtected: true },
    { path: 'a "quoted" é.txt', added: 1, isProtected: false },
    { path: 'blob.bin', note: 'added, binary' },
    { path: 'gone.txt', note: 'removed', removed: 1 },
    { path: 'long.txt', added: 20_000, isCut: true },
  ]);
});

test('a diff is split into the files that were written, whatever their names and lines', async () => {
  const name = fc.string({ unit: fc.constantFrom(...'ab "\\\té-', ' b', '@@ ', '\n'), minLength: 1 });
  const line = fc.constantFrom('', '+', '-- a/x', '++ b/x', '@@ -1 +1 @@', 'diff --git a/x b/x', 'x\r');
  const written = fc.sample(fc.tuple(name, fc.array(line, { maxLength: 4 })), { seed: 1, numRuns: 150 });
  const files = new Map(written.map(([path, lines]) => [`new/${path}`, lines]));
  const texts = [...files].map(([path, lines]) => [`../${path}`, lines.map((text) => `${text}\n`).join('')]);
  const goal = await direct({ criteria: [{ id: 'there', run: 'test -d new' }] }, Object.fromEntries(texts));
  await goal.run('mv ../new .');
  const found = (await markedDiff(goal.here, 'goal')).files;
  expect(new Map(found.map(({ path, added, removed }) => [path, [added, removed]]))).toEqual(
    new Map([...files].map(([path, lines]) => [path, [lines.length, 0]])),
  );
});

test('a report holds no held-out output, secret or path of this machine, and git ignores it', async () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const criteria = [
    { id: 'done', run: 'echo "shown in $PWD"; test -f done.txt' },
    { id: 'unseen', run: 'cat holdout/answer; test -f done.txt', holdout: '../vault' },
  ];
  const scratch = await signed({ criteria }, { '../vault/answer': 'the hidden answer' });
  await run(scratch, `echo '${token} </script>' > done.txt`);
  await writeReport(open(scratch), { consent: async () => {}, render: (report) => pageDocument(report).html });
  const html = scratch.read('goals/goal/report.html');
  for (const shown of ['shown in', 'done.txt', 'the held-out check passed']) expect(html).toContain(shown);
  for (const hidden of [token, 'the hidden answer', 'vault', scratch.base]) expect(html).not.toContain(hidden);
  expect(html.match(/<\/script>/g)).toHaveLength(2);
  expect(scratch.read('goals/goal/.gitignore')).toContain('/report.html');
  for (const out of ['.', 'no/such.html', '/dev/stdout']) {
    await expect(writeReport(open(scratch), { out, consent: async () => {}, render: () => '' })).rejects.toThrow(
      'cannot be written',
    );
  }
});
