import type { Contract } from '../../src/goal/contract/contract.ts';
import { termsOf } from '../../src/goal/contract/terms.ts';
import type { Command } from '../../src/goal/machine/commands.ts';
import { decide } from '../../src/goal/machine/decide.ts';
import type { Actor } from '../../src/goal/machine/events.ts';
import { foresee } from '../../src/goal/machine/evolve.ts';
import { Refusal } from '../../src/goal/refusal.ts';
import { UNKNOWN_SPEND } from '../../src/goal/state/budget.ts';
import type { Finding, Verdict } from '../../src/goal/state/evidence.ts';
import { INTERRUPTED } from '../../src/goal/state/standing.ts';
import { type GoalState, initialState } from '../../src/goal/state/state.ts';
import type { TurnResult } from '../../src/goal/state/turn.ts';

// The one place where tests of the core spell out commands, so a new field needs one edit.

export const PERSON: Actor = { kind: 'person', name: 'tester', channel: 'cli' };
export const AGENT: Actor = { kind: 'agent', name: 'an agent', channel: 'cli' };
export const NOW = Date.UTC(2030, 0, 1);

export function contractOf(fields: Partial<Contract> = {}): Contract {
  return { objective: 'Make it so.', criteria: [{ id: 'tests', run: 'npm test' }], ...fields };
}

export function finding(verdict: Verdict, fields: Partial<Finding> = {}): Finding {
  return { criterion: 'tests', verdict, summary: verdict, sealed: verdict === 'met', ...fields };
}

function round(findings: Finding[]) {
  return { findings, snapshot: 'tree', left: 'tree', isolation: { sandbox: null, copy: 'relocated' } };
}

export const commands = {
  sign: (contract = contractOf(), findings = [finding('not_met')]): Command => ({
    type: 'sign',
    signature: {
      contract: 'contract',
      file: 'file',
      snapshot: 'tree',
      uncaptured: 'none',
      seal: 'seal',
      fingerprints: 'prints',
    },
    adopted: [],
    terms: termsOf(contract),
    baseline: round(findings),
  }),
  beginRun: (): Command => ({
    type: 'begin_run',
    agent: { name: 'command', command: 'agent' },
    isolation: { sandboxed: false, outwardBlocked: false, summary: '' },
    fresh: true,
    killSwitch: 'clear',
  }),
  beginTurn: (killSwitch = 'clear'): Command => ({
    type: 'begin_turn',
    intent: { id: 'turn', snapshot: 'tree', hostConfig: {}, briefing: 'briefing' },
    killSwitch,
    ms: 1,
  }),
  finishTurn: (result: Partial<TurnResult> = {}): Command => ({
    type: 'finish_turn',
    id: 'turn',
    ms: 1,
    result: {
      ending: { kind: 'finished' },
      request: null,
      spend: UNKNOWN_SPEND,
      said: '',
      snapshot: 'tree',
      changed: { paths: [], total: 0 },
      trespass: null,
      ...result,
    },
  }),
  check: (...findings: Finding[]): Command => ({
    type: 'record_checks',
    round: round(findings),
    trespass: null,
    killSwitch: 'clear',
    ms: 1,
  }),
  endRun: (): Command => ({ type: 'end_run', ending: INTERRUPTED, ms: 1 }),
  resume: (note: string | null = null): Command => ({ type: 'resume', note, killSwitch: 'clear' }),
  approve: (): Command => ({ type: 'approve', criteria: [], snapshot: 'tree' }),
  reject: (): Command => ({ type: 'reject', criteria: [], reason: '' }),
  cancel: (): Command => ({ type: 'cancel', reason: '' }),
  rewind: (): Command => ({ type: 'rewind', from: 'tree', to: 'older', target: 'the start' }),
  pause: (): Command => ({ type: 'pause' }),
  stop: (): Command => ({ type: 'stop', cause: 'Stopped.' }),
};

/** Whoever is entitled to give `command`. */
export function actorFor({ generation }: GoalState, command: Command): Actor {
  return 'ms' in command ? { kind: 'runtime', name: 'goalseal', channel: 'loop', generation } : PERSON;
}

/** The state after `command`, or its refusal. */
export function when(state: GoalState, command: Command, stamp: { actor?: Actor; at?: number } = {}) {
  const full = { actor: actorFor(state, command), at: NOW, ...stamp };
  const decision = decide(state, command, full);
  return decision instanceof Refusal ? decision : foresee(state, decision, full);
}

export function after(state: GoalState, ...story: Command[]) {
  return story.reduce((before, command) => {
    const next = when(before, command);
    if (next instanceof Refusal) throw next;
    return next;
  }, state);
}

export function given(...story: Command[]) {
  return after(initialState('goal'), ...story);
}

/** A signed goal whose run has just begun. */
export function running(contract: Partial<Contract> = {}, findings?: Finding[]) {
  return given(commands.sign(contractOf(contract), findings), commands.beginRun());
}

/** A turn and the checks that follow it. */
export function iteration(result: Partial<TurnResult> = {}, findings = [finding('not_met')]) {
  return [commands.beginTurn(), commands.finishTurn(result), commands.check(...findings)];
}
