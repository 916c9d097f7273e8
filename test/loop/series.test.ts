import { afterEach, expect, test, vi } from 'vitest';
import { listView, statusView } from '../../src/cli/views/status.ts';
import { nextDue } from '../../src/goal/contract/schedule.ts';
import { sign } from '../../src/operations/running/sign.ts';
import { cronLine, tick, watchGoal } from '../../src/operations/running/tick.ts';
import { skip } from '../../src/operations/steering/skip.ts';
import { direct } from '../support/direct.ts';
import { until } from '../support/waiting.ts';
import { web } from '../support/web.ts';

const HOUR = 3600_000;
const BRIEF = {
  criteria: [{ id: 'brief', file: 'brief.md', fresh: true }],
  sources: [{ id: 'inbox', files: 'inbox/*' }],
  every: '1h',
  expires: '30 days',
  notify: { run: 'cat >> ../notices' },
};
const WRITE = 'echo inbox/* > brief.md';

function later(ms: number) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true });
}
afterEach(() => void vi.useRealTimers());

const notices = (goal) => goal.log('notices').map((line) => JSON.parse(line).event);

test('a series calls the agent only on news, runs once for all it missed, and ends at its expiry', async () => {
  const goal = await direct(BRIEF, { 'inbox/a': 'One.' });
  const ticked = async () => (await tick(goal.here, goal.base)).ran.map(({ detail }) => detail);
  expect(await goal.run(WRITE)).toMatchObject({ reason: 'until', series: { occurrence: 1 } });
  expect(await ticked()).toEqual([]);
  later(2 * HOUR);
  expect(await ticked()).toEqual(['Occurrence 2 found nothing new.']);
  goal.scratch.write({ 'inbox/b': 'Two.' });
  later(50 * HOUR);
  expect([await ticked(), await ticked()]).toEqual([['Occurrence 3 met every criterion.'], []]);
  expect(goal.scratch.briefings.map((text) => text.match(/One\.|Two\./g))).toEqual([['One.'], ['Two.']]);
  later(31 * 24 * HOUR);
  expect(await ticked()).toEqual([expect.stringContaining('The series expired')]);
  expect(await goal.resume()).toMatchObject({ reason: 'budget' });
  expect(notices(goal)).toEqual(['brief', 'brief', 'needs_person']);
});

test('an occurrence has a budget of its own, and nothing starts while it needs a person', async () => {
  const goal = await direct({ ...BRIEF, each: { iterations: 1 } }, { 'inbox/a': 'One.' });
  expect((await goal.run('true', WRITE)).detail).toContain('This occurrence has spent its budget: iterations 1 of 1');
  later(5 * HOUR);
  expect((await tick(goal.here, goal.base)).ran).toEqual([]);
  expect(await goal.resume()).toMatchObject({ reason: 'until', series: { occurrence: 1 }, usage: { iterations: 2 } });
});

test('with no sources, a series whose criteria hold calls nobody', async () => {
  const goal = await direct({ ...BRIEF, sources: undefined, criteria: [{ id: 'up', run: 'true' }] });
  expect(await goal.run('true')).toMatchObject({ reason: 'until' });
  expect([goal.scratch.briefings, notices(goal)]).toEqual([[], []]);
});

test('a watch waits through an approval, and a webhook hears of each ending once', async () => {
  const heard: string[] = [];
  const server = await web({
    '/hook': (response, request) =>
      request.on('data', (body) => heard.push(JSON.parse(body).event)).on('end', () => response.end()),
  });
  const actions = [{ id: 'send', run: 'true', outward: true, undo: 'true' }];
  const goal = await direct({
    criteria: [{ id: 'sent', action: 'send' }],
    actions,
    notify: { url: `${server.url}/hook` },
  });
  const watched = watchGoal(goal.here, goal.base);
  await until(() => goal.happenings.some(({ type }) => type === 'sleeping'));
  await goal.run();
  await goal.approve();
  expect(await watched).toMatchObject({ status: 'done' });
  expect(heard).toEqual(['needs_person', 'done']);
});

test('a cron line follows its time zone across a change of the clocks', () => {
  const next = (from: string) => new Date(nextDue('0 7 * * *', 'Europe/Paris', Date.parse(from)) ?? 0).toISOString();
  expect([next('2030-03-29T12:00Z'), next('2030-03-30T12:00Z')]).toEqual([
    '2030-03-30T06:00:00.000Z',
    '2030-03-31T05:00:00.000Z',
  ]);
});

test('the crontab line keeps a path as text', () => {
  const project = { root: "/a 100% o'clock", caller: { env: { PATH: '/bin' } } };
  expect(cronLine(project, ['node', 'g'])).toBe(
    `*/5 * * * * cd '/a 100'\\%' o'\\''clock' && PATH='/bin' 'node' 'g' tick`,
  );
});

test('a rejected occurrence can be skipped, and the series goes on as usual', async () => {
  const actions = [{ id: 'send', run: 'true', outward: true, undo: 'true' }];
  const goal = await direct({ ...BRIEF, criteria: [{ id: 'sent', action: 'send' }], actions }, { 'inbox/a': 'One.' });
  await goal.run();
  expect((await goal.reject('Not today.')).next).toContain('goalseal skip goal');
  expect(await skip(goal.here)).toMatchObject({ reason: 'until', pending: null });
  await expect(skip(goal.here)).rejects.toThrow('no occurrence to skip');
  later(2 * HOUR);
  expect((await goal.run()).detail).toBe('Occurrence 2 found nothing new.');
});

test('a quiet occurrence is shown as such, and does not start on a damaged ledger', async () => {
  const goal = await direct(BRIEF, { 'inbox/a': 'One.' });
  expect(listView([await goal.run(WRITE)])).toContain('1/1 met');
  const quiet = await goal.resume();
  expect(listView([quiet])).toContain('  nothing new  ');
  expect(quiet.criteria).toMatchObject([{ summary: 'not checked, since occurrence 2 found nothing new' }]);
  expect(statusView(quiet)).not.toContain('unverified');

  goal.here.database.run(`UPDATE events SET body = body || ' ' WHERE seq = 2`);
  await expect(goal.resume()).rejects.toThrow('event 2 of goal is missing or altered');
});

test('a late tick does not shift the times that follow it', () => {
  const [due, late] = [10 * HOUR, 4 * 60_000];
  expect([due + late, due + 5 * HOUR + late, due - late].map((now) => nextDue('1h', undefined, now, due))).toEqual([
    due + HOUR,
    due + 6 * HOUR + late,
    due + HOUR - late,
  ]);
});

test('a damaged goal does not hold up the tick of another', async () => {
  const goal = await direct(BRIEF);
  goal.scratch.write({ 'goals/other/goal.yaml': goal.scratch.read('goals/goal/goal.yaml') });
  goal.here.noticeDraft('other');
  await sign(goal.here, { ...goal.base, slug: 'other' });
  goal.here.database.run('DELETE FROM heads WHERE goal = 1');
  expect(await tick(goal.here, { ...goal.base, agent: { command: 'true' } })).toMatchObject({
    refused: [{ slug: 'goal', problem: expect.stringContaining('damaged') }],
    ran: [{ slug: 'other' }],
  });
});
