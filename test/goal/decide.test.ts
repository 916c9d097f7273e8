import { expect, test } from 'vitest';
import { AGENT, after, commands, finding, given, iteration, NOW, running, when } from '../support/story.ts';

const { beginRun, beginTurn, check, endRun, finishTurn, pause, resume, sign, stop } = commands;
const rateLimit = (until: number | null) =>
  ({ ending: { kind: 'rate_limited', message: 'Slow down', until } }) as const;

test.each(['sign', 'resume', 'approve', 'reject', 'cancel', 'rewind'])('an agent cannot %s', (name) => {
  expect(when(given(sign()), commands[name](), { actor: AGENT })).toMatchObject({ code: 'person_only' });
});

test('a runner whose lease was taken over can record nothing', () => {
  const state = after(running(), endRun(), resume(), beginRun());
  const actor = { kind: 'runtime', name: 'goalseal', channel: 'loop', generation: 1 } as const;
  expect(when(state, check(finding('met')), { actor })).toMatchObject({ code: 'lease_lost' });
});

test('a check that is unverified or missing from a round never makes a goal done', () => {
  for (const findings of [[finding('unverified')], []]) {
    expect(after(running(), ...iteration({}, findings)).standing.status).toBe('running');
  }
});

test('a stop wins over green checks that arrive after it', () => {
  expect(after(running(), beginTurn(), stop(), finishTurn(), check(finding('met'))).standing.reason).toBe('stopped');
});

test('a pause between turns bars the next one', () => {
  expect(after(running(), pause(), beginTurn())).toMatchObject({ standing: { status: 'paused' }, effects: [] });
});

test('a kill switch that cannot be read, or a clock that jumped back, bars a turn', () => {
  expect(after(running(), beginTurn('unreadable'))).toMatchObject({ standing: { reason: 'stopped' }, effects: [] });
  expect(when(running(), beginTurn(), { at: NOW - 3600_000 })).toMatchObject({
    standing: { status: 'halted' },
    effects: [],
  });
});

test('a rate limit waits for the reset, is charged no iteration, and keeps the note', () => {
  const noted = after(running(), endRun(), resume('Use the blue key'), beginRun());
  const state = after(noted, ...iteration(rateLimit(NOW + 5000)), endRun());
  expect(state).toMatchObject({ standing: { until: NOW + 5000 }, usage: { iterations: 0 }, note: 'Use the blue key' });
  expect(when(state, beginRun(), { at: NOW + 4999 })).toMatchObject({ code: 'wrong_status' });
  expect(when(state, beginRun(), { at: NOW + 5000 })).toMatchObject({ standing: { status: 'running' } });
});

test('a rate limit whose reset has passed still waits, so that it cannot spin', () => {
  expect(after(running(), ...iteration(rateLimit(NOW - 1))).standing.until).toBeGreaterThan(NOW);
});

test("a failure of the agent's host halts with its message", () => {
  const state = after(running(), ...iteration({ ending: { kind: 'failed', message: 'Please log in' } }));
  expect(state.standing).toMatchObject({ reason: 'agent_failed', detail: 'Please log in' });
});

test('amending keeps usage and voids an approval', () => {
  const contract = { objective: 'x', criteria: [{ id: 'clear', ask: 'Clear?' }] };
  const approved = after(running(contract, []), ...iteration({}, []), endRun(), commands.approve());
  expect(approved.evidence).toMatchObject([{ verdict: 'met', strength: 'confirmed' }]);
  expect(after(approved, sign(contract, []))).toMatchObject({ evidence: [], usage: { iterations: 1 } });
});

test('the folded state does not grow with history', () => {
  const start = running({ budget: { iterations: 1000 }, 'stall-after': 1000 });
  const sizeAfter = (turns: number) => JSON.stringify(after(start, ...Array(turns).fill(iteration()).flat())).length;
  expect(sizeAfter(500)).toBeLessThan(sizeAfter(10) + 50);
});

test("a turn that its share of a batch's budget cannot pay for leaves the goal ready, and its own cap halts it", () => {
  const refused = finishTurn({ ending: { kind: 'failed', message: 'Too dear.', overBudget: true } });
  const endingWithin = (within: object) =>
    after(running({ budget: { tokens: 1000 } }), { ...beginTurn(), within }, refused).deferred;
  expect(endingWithin({ tokens: 10 })).toMatchObject({ status: 'ready' });
  expect(endingWithin({ tokens: 5000 })).toMatchObject({ status: 'halted', reason: 'budget' });
});
