import type { Command } from '../../src/goal/machine/commands.ts';
import type { Actor } from '../../src/goal/machine/events.ts';
import type { Step } from '../../src/goal/state/course.ts';
import { halted } from '../../src/goal/state/standing.ts';
import type { GoalState } from '../../src/goal/state/state.ts';
import { AGENT, commands, contractOf, finding, NOW, PERSON } from '../support/story.ts';

export interface Move {
  command: Command;
  actor: Actor;
  at: number;
}

const HOUR = 3600_000;
const ACTIONS = { build: 'local', send: 'outward', pay: 'irreversible' } as const;

/** People, agents, runners and a clock, all acting at random from one seed. */
export class World {
  #seed: number;
  #now = NOW;
  #files = 0;
  #effects = 0;

  constructor(seed: number) {
    this.#seed = seed * 2654435761;
  }

  // mulberry32
  #random() {
    this.#seed = (this.#seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#seed ^ (this.#seed >>> 15), 1 | this.#seed);
    mixed = (mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed)) ^ mixed;
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  #chance(share: number) {
    return this.#random() < share;
  }

  #pick<Item>(...items: Item[]) {
    return items[Math.floor(this.#random() * items.length)] as Item;
  }

  /** Mostly what fits the state, so that histories get somewhere. The rest is anyone asking for anything. */
  next(state: GoalState): Move {
    this.#now += this.#chance(0.03) ? this.#pick(-HOUR, HOUR, 30 * HOUR) : 1000;
    if (this.#chance(0.04)) this.#files++;
    const isWild = this.#chance(0.2);
    if (isWild ? this.#chance(0.4) : state.leased) {
      // A runner that was thought dead wakes up.
      const generation = state.generation - Number(isWild && this.#chance(0.5));
      const actor = { kind: 'runtime', name: 'goalseal', channel: 'loop', generation } as const;
      return { command: this.#ofRunner(state, isWild), actor, at: this.#now };
    }
    return { command: this.#answer(state, isWild), actor: isWild && this.#chance(0.5) ? AGENT : PERSON, at: this.#now };
  }

  get #killSwitch() {
    return this.#chance(0.04) ? this.#pick('thrown' as const, 'unreadable' as const) : 'clear';
  }

  get #snapshot() {
    return `tree-${this.#files}`;
  }

  #step(action: string, snapshot: string, { signature }: GoalState): Step {
    const facts = { needs: action === 'build' ? [] : ['tests'], gives: [], removes: [] };
    const digest = `${signature?.revision} ${action} ${snapshot}`;
    return { action, by: 'command', reach: ACTIONS[action] ?? 'local', ...facts, snapshot, digest };
  }

  #answer(state: GoalState, isWild: boolean): Command {
    const { request } = state.gate;
    const snapshot = this.#snapshot;
    const allowed = { actions: [this.#pick('*', 'send', 'pay')], except: this.#chance(0.2) ? ['send'] : [] };
    const all = {
      sign: () => this.#sign(),
      run: () => ({ ...commands.beginRun(), fresh: false, killSwitch: this.#killSwitch }),
      resume: () => ({ ...commands.resume(this.#pick(null, 'A hint')), killSwitch: this.#killSwitch }),
      approve: () => ({
        ...commands.approve(),
        snapshot,
        step: state.standing.reason === 'approval' && request ? this.#step(request.action, snapshot, state) : undefined,
      }),
      settle: () => ({ type: 'settle', happened: this.#chance(0.5) }),
      grant: () => ({ type: 'grant', grant: { ...allowed, count: this.#pick(1, 2), expires: this.#now + HOUR / 2 } }),
      revoke: () => ({ type: 'revoke', id: this.#pick(undefined, state.gate.granted) }),
      rewind: () => ({ ...commands.rewind(), from: snapshot, to: `tree-${++this.#files}` }),
      skip: () => ({ type: 'skip' }),
      close: () => ({ type: 'close' }),
      cancel: this.#chance(0.1) ? commands.cancel : commands.pause,
      reject: commands.reject,
      stop: commands.stop,
    };
    const { status, reason } = state.standing;
    const fitting = {
      draft: 'sign',
      ready: 'run',
      until: 'run',
      approval: this.#pick('approve', 'grant'),
      confirmation: 'approve',
      budget: this.#pick('sign', 'resume'),
    };
    const name = state.gate.unsettled ? 'settle' : (fitting[reason ?? status] ?? 'resume');
    return (isWild ? this.#pick(...Object.values(all)) : all[name])() as Command;
  }

  #sign(): Command {
    const more = this.#pick([], [{ id: 'asked', ask: 'Well?' }], [{ id: 'good', rubric: 'Good.' }]);
    const contract = contractOf({
      criteria: [{ id: 'tests', run: 'npm test' }, { id: 'live', url: 'https://example.com' }, ...more],
      budget: { iterations: this.#pick(3, 30), outward: this.#pick(undefined, 1), tokens: this.#pick(undefined, 500) },
      gate: this.#pick(undefined, undefined, 'always' as const),
      ...(this.#chance(0.2) && { every: '1h', expires: '2 days' }),
    });
    const signing = commands.sign(contract);
    const snapshot = this.#snapshot;
    return {
      ...signing,
      signature: { ...signing.signature, snapshot },
      baseline: { ...signing.baseline, snapshot, left: snapshot },
    };
  }

  #ofRunner(state: GoalState, isWild: boolean): Command {
    const { effects, standing, stale, terms, occurrence } = state;
    const [open] = effects;
    const all = {
      finish: () => this.#finish(open?.id ?? 'none'),
      end: commands.endRun,
      open: () => ({ type: 'begin_occurrence', snapshot: this.#snapshot, next: this.#now + 2000, ms: 1 }),
      check: () => this.#check(),
      judge: () => this.#judge(),
      intend: () => this.#intend(state),
      hold: () => ({ type: 'hold', ending: halted('stalled', 'No plan.'), ms: 1 }),
    };
    const working =
      terms.schedule && !occurrence.isOpen ? 'open' : stale ? 'check' : this.#pick('intend', 'intend', 'judge');
    const name = open ? 'finish' : standing.status !== 'running' || this.#chance(0.03) ? 'end' : working;
    return (isWild ? this.#pick(...Object.values(all)) : all[name])() as Command;
  }

  #intend(state: GoalState): Command {
    const { approval } = state.gate;
    const action = approval?.step.action ?? this.#pick('agent', 'build', 'send', 'send', 'pay');
    const step = this.#step(action, approval?.step.snapshot ?? state.snapshot, state);
    const purpose = this.#chance(0.1)
      ? { phase: 'orient' }
      : { step: action === 'agent' ? { ...step, by: 'agent', needs: [] } : step };
    const turn = commands.beginTurn(this.#killSwitch);
    return {
      ...turn,
      intent: { ...turn.intent, id: `effect-${++this.#effects}`, snapshot: state.snapshot, ...purpose },
    };
  }

  #finish(id: string): Command {
    const isChanged = this.#chance(0.4);
    this.#files += Number(isChanged);
    const mishap = this.#pick(
      { kind: 'interrupted' },
      { kind: 'cut' },
      { kind: 'failed', message: '' },
      { kind: 'rate_limited', message: '', until: null },
    );
    const result = {
      ending: this.#chance(0.3) ? mishap : { kind: 'finished' },
      request: this.#chance(0.05)
        ? { status: this.#pick('blocked', 'pause', 'disputed'), reason: '', until: null }
        : null,
      spend: { tokens: this.#pick(null, 100, 100, 100), microUsd: this.#pick(null, 7) },
      snapshot: this.#snapshot,
      changed: { paths: [], total: Number(isChanged) },
      trespass: this.#chance(0.02) ? 'Outside.' : null,
    };
    return { ...commands.finishTurn(result), id };
  }

  #check(): Command {
    const tests = finding(this.#pick('met', 'met', 'met', 'not_met', 'unverified'), { sealed: this.#chance(0.8) });
    const live = finding(this.#chance(0.15) ? 'met' : this.#pick('not_met', 'unverified'), { criterion: 'live' });
    const { round, ...rest } = commands.check(tests, live);
    return {
      ...rest,
      killSwitch: this.#killSwitch,
      round: { ...round, snapshot: this.#snapshot, left: this.#snapshot },
    };
  }

  #judge(): Command {
    const attested = [
      finding(this.#pick('met', 'not_met'), { criterion: this.#pick('good', 'good', 'tests', 'live') }),
    ];
    const outcome = { phase: 'review', provider: { name: 'judge', reason: '' }, document: 'review', attested } as const;
    return { type: 'finish_phase', outcome, ms: 1 };
  }
}
