import { describe, expect, test } from 'vitest';
import { contractSchema } from '../../src/goal/contract/contract.ts';
import { horizonViewOf } from '../../src/goal/horizon/view.ts';
import { standing } from '../../src/goal/state/standing.ts';
import { initialState } from '../../src/goal/state/state.ts';
import { parseYamlFile } from '../../src/goal/yaml/file.ts';
import { AGENT, commands, contractOf, finding, given, NOW, PERSON, when } from '../support/story.ts';

const day = (number: number) => NOW + number * 86_400_000;
const RUNTIME = { kind: 'runtime', name: 'goalseal', channel: 'loop' };
const IDS = ['a', 'b', 'c', 'd'];

/** Four milestones, signed on 1 January and due 100 days later. */
const contract = (fields = {}) =>
  contractOf({
    criteria: IDS.map((id) => ({ id, run: id })),
    milestones: IDS.map((id) => ({ id: `m-${id}`, criteria: [id] })),
    target: '2030-04-11T00:00',
    ...fields,
  });
const findings = (met: string, fields = {}) =>
  IDS.map((criterion) => finding(met.includes(criterion) ? 'met' : 'not_met', { criterion, ...fields }));
const signed = (fields = {}, met = '') => given(commands.sign(contract(fields), findings(met, { sealed: false })));

function survey(state, met: string, on: number, { sealed = true, actor = RUNTIME, ...rest } = {}) {
  const round = { ...commands.check(...findings(met, { sealed })).round, snapshot: 'later' };
  return when(state, { type: 'survey_horizon', round, revision: 1, isStopped: false, ...rest }, { actor, at: day(on) });
}
const note = (state, entry, on = 0, actor = RUNTIME) =>
  when(state, { type: 'note_horizon', entry }, { actor, at: day(on) });
const checkOut = (state, fields = {}, on = 0) =>
  note(state, { kind: 'checked_out', handOff: 'h', snapshot: 'tree', assumed: [], refuted: [], ...fields }, on, AGENT);

function view(state, on: number, others = {}, around = {}) {
  const stateOf = (slug) => others[slug];
  const slugs = Object.keys(others);
  return horizonViewOf(state, { now: day(on), slugs, stateOf, markOf: () => null, unsigned: [], ...around });
}
const driftOf = (kind, ...args) => view(...args).drift.filter((drift) => drift.kind === kind);
const other = (status, on: number, revision = 1) => ({
  ...initialState('other'),
  standing: standing(status),
  signature: { revision },
  updatedAt: day(on),
});

test.each([
  ['target: 2030-01-01', 'target only applies to a goal with `milestones`'],
  ['milestones: [{id: m, criteria: [a]}]', 'need a date to aim for'],
  ['target: 2030-02-30\nmilestones: [{id: m, criteria: [a]}]', 'target must be a date'],
  ['target: 2030-01-01\nmilestones: [{id: m}]', 'needs evidence'],
  ['target: 2030-01-01\nmilestones: [{id: m, criteria: [b]}]', 'names b, which is not the id of any criterion'],
  ['target: 2030-01-01\nmilestones: [{id: m, goals: [g], target: 2030-01-02}]', 'is after the target'],
  ['target: 2030-01-01\nmilestones: [{id: m, goals: [g]}]\ntrack: {files: [../x]}', 'must be relative'],
])('the goal file refuses %j', (keys, cause) => {
  const file = Buffer.from(`objective: x\ncriteria: [{id: a, run: a}]\n${keys}`);
  expect(() => parseYamlFile(file, 'goal.yaml', contractSchema)).toThrow(cause);
});

describe('a milestone', () => {
  test('is met by sealed checks only, keeps its first date, and is lost when they fail', () => {
    expect(view(survey(checkOut(signed()), 'a', 5, { sealed: false }), 5).met).toBe(0);
    const met = survey(survey(signed(), 'a', 5), 'a', 9);
    expect(view(met, 9)).toMatchObject({ met: 1, current: 'm-b' });
    expect(view(met, 9).milestones[0].metAt).toBe('2030-01-06T00:00:00Z');
    expect(view(survey(met, 'b', 10), 10)).toMatchObject({ met: 1, current: 'm-a' });
  });

  test.each([AGENT, PERSON])('takes no evidence from a $kind', (actor) => {
    expect(survey(signed(), 'abcd', 1, { actor }).message).toContain('Only goalseal');
    expect(note(signed(), { kind: 'links_done', goals: ['x'] }, 1, actor).message).toContain('Only goalseal');
  });

  test('is dated by its last linked goal, which must have been signed', () => {
    const state = signed({ milestones: [{ id: 'm', goals: ['x', 'y'] }] });
    const x = other('done', 3);
    expect(view(state, 9, { x }).milestones[0]).toMatchObject({ metAt: null, goals: [{}, { status: 'missing' }] });
    expect(view(state, 9, { x, y: { ...x, signature: null } }).met).toBe(0);
    expect(view(state, 9, { x, y: other('done', 7) }).milestones[0].metAt).toBe('2030-01-08T00:00:00Z');
  });
});

test('checks outside a run conclude only a ready goal, under the signature that they ran for', () => {
  const statusAfter = (state, options = {}) => survey(state, 'abcd', 1, options).standing.status;
  expect(statusAfter(signed())).toBe('done');
  expect(statusAfter(signed(), { sealed: false })).toBe('ready');
  expect(statusAfter(signed(), { isStopped: true })).toBe('ready');
  expect(statusAfter(signed(), { revision: 0 })).toBe('ready');
  expect(statusAfter(when(signed(), commands.pause()))).toBe('paused');
  const linked = signed({ milestones: [{ id: 'm', goals: ['x', 'y'] }] });
  expect(statusAfter(note(linked, { kind: 'links_done', goals: ['x'] }))).toBe('ready');
  expect(statusAfter(note(linked, { kind: 'links_done', goals: ['x', 'y'] }))).toBe('done');
});

describe('drift', () => {
  test('timeline: the finish is projected from the pace, and slips during a standstill', () => {
    const brisk = survey(signed(), 'a', 20);
    expect(view(brisk, 39)).toMatchObject({ projected: '2030-03-22T00:00:00Z', drift: [] });
    expect(view(brisk, 60).drift).toEqual([
      {
        kind: 'timeline',
        cause: '1 milestone in 60 days, with 3 left: at that rate it ends on 2030-05-01, 20 days after the target.',
        figures: { gained: 1, left: 3, days: 60, daysLate: 20 },
      },
    ]);
    expect(view(survey(signed(), 'a', 30), 30).drift[0].figures.daysLate).toBe(20);
  });

  test('timeline: what held at signing is no pace, and no pace is drift only once it is too late', () => {
    expect(view(signed({}, 'ab'), 49)).toMatchObject({ met: 2, projected: null, drift: [] });
    expect(view(signed({}, 'ab'), 55).drift[0].cause).toContain('no sooner than 2030-04-21');
  });

  test('timeline: a date that has passed', () => {
    const state = signed({ milestones: [{ id: 'm', criteria: ['a'], target: '2030-01-10' }] });
    expect(view(state, 9.9).drift).toEqual([]);
    expect(view(state, 13).drift[0].cause).toBe('Milestone m was due on 2030-01-10, 3 days ago.');
    expect(view(state, 101).drift[0].cause).toBe('The goal was due on 2030-04-11, 1 day ago.');
    expect(view(when(state, commands.cancel()), 101).drift).toEqual([]);
  });

  test('scope: what was added since the first signature, signed or not', () => {
    const criteria = [...contract().criteria, { id: 'e', run: 'e' }];
    const amended = when(signed(), commands.sign(contract({ criteria }), findings('')));
    expect(view(amended, 1, {}, { unsigned: ['a', 'e', 'f'] }).drift).toMatchObject([
      { cause: '2 added to the 4 signed on 2030-01-01: e, f (not signed yet).', figures: { original: 4, added: 2 } },
    ]);
  });

  test('approach: a refuted assumption, until a person signs again', () => {
    const assumed = checkOut(signed({ assumptions: ['One region.'] }), { assumed: ['No tax.', 'One region.'] });
    expect(view(assumed, 1)).toMatchObject({ drift: [], assumptions: [{ number: 1 }, { number: 2, text: 'No tax.' }] });
    expect(checkOut(assumed, { refuted: [{ number: 3, because: '' }] }).message).toContain('no assumption 3');
    const refuted = checkOut(assumed, { refuted: [{ number: 2, because: 'VAT is due.' }] }, 2);
    expect(view(refuted, 2).drift[0].cause).toBe('Assumption 2, "No tax.", was refuted on 2030-01-03: VAT is due.');
    expect(view(when(refuted, commands.sign(contract(), findings(''))), 2)).toMatchObject({
      drift: [],
      assumptions: [],
    });
  });

  test.each([
    ['linked', other('ready', 1), undefined],
    ['linked', other('done', 1), undefined],
    ['linked', other('ready', 1, 2), 'The goal linked was amended to revision 2 since signing.'],
    ['linked', other('cancelled', 1), 'The goal linked became cancelled since signing.'],
    ['tracked', other('done', 1), 'The goal tracked became done since signing.'],
  ])('dependency: goal %#', (slug, now, cause) => {
    const state = signed({ milestones: [{ id: 'm', goals: ['linked'] }], track: { goals: ['tracked'] } });
    const baseline = { files: [], goals: [{ slug, revision: 0, status: 'draft' }] };
    expect(driftOf('dependency', note(state, { kind: 'baseline', baseline }), 2, { [slug]: now })[0]?.cause).toBe(
      cause,
    );
  });

  test('priority: left alone while others moved, where a look is no work and a linked goal is', () => {
    const state = note(signed({ milestones: [{ id: 'm', goals: ['part'] }] }), { kind: 'checked_in' }, 15, AGENT);
    const rival = other('ready', 12);
    expect(driftOf('priority', state, 20, { rival })).toMatchObject([
      { cause: 'Untouched for 20 days, while 1 other goal moved: rival.', figures: { idleDays: 20, moved: 1 } },
    ]);
    expect(driftOf('priority', state, 13, { rival })).toEqual([]);
    expect(driftOf('priority', state, 20, { rival: other('ready', -1) })).toEqual([]);
    expect(driftOf('priority', state, 20, { rival, part: other('ready', 10) })).toEqual([]);
    expect(driftOf('priority', checkOut(state, {}, 10), 20, { rival })).toEqual([]);
  });
});

test('the folded state stops growing, and keeps what a person has yet to answer', () => {
  let state = checkOut(signed({ assumptions: ['Signed.'] }), { assumed: ['False.'] });
  state = checkOut(state, { refuted: [{ number: 2, because: 'No.' }] });
  const sizes = Array.from({ length: 400 }, (_, n) => {
    state = checkOut(state, { assumed: [`Guess ${n}`] });
    return JSON.stringify(state).length;
  });
  expect(sizes[399]).toBe(sizes[199]);
  expect(state.horizon.assumptions.slice(0, 2).map(({ text }) => text)).toEqual(['Signed.', 'False.']);
});

test('refuting without end cannot grow the state either', () => {
  let state = signed();
  for (let number = 1; number <= 50; number++) {
    state = checkOut(checkOut(state, { assumed: [`Guess ${number}`] }), { refuted: [{ number, because: 'No.' }] });
  }
  expect(checkOut(state, { assumed: ['One more.'] }).horizon.assumptions).toHaveLength(50);
});
