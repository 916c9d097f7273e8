import type { GoalEvent } from '../../src/goal/machine/events.ts';
import type { GoalState } from '../../src/goal/state/state.ts';
import type { Move } from './world.ts';

const ANSWERS = ['signed', 'approved', 'granted', 'resumed', 'settled', 'answered', 'rejected', 'rewound'];

/** Checks the rules that no setting switches off. It keeps books of its own from the events, and shares no code with the core. */
export class Auditor {
  readonly seen = new Set<string>();
  #grants = [];
  #approved: string | null = null;
  #inDoubt = false;
  #outward = 0;
  #unmetered = false;
  #open = new Map();
  /** The last round's findings, until the files change. */
  #findings = null;

  /** The names of the rules that this step broke. */
  audit(before: GoalState, move: Move, events: GoalEvent[], after: GoalState): string[] {
    const { actor, command } = move;
    const [was, is] = [before.standing, after.standing];
    const has = (...types: string[]) => events.some(({ type }) => types.includes(type));
    const broken = events.flatMap((event) => this.#take(event, before, move));
    const rules = {
      'nothing runs unsigned': before.signature || !has('run_started', 'turn_intended'),
      'only a person answers':
        actor.kind === 'person' || (!has(...ANSWERS) && (is.status !== 'cancelled' || was.status === 'cancelled')),
      'only the lease holder writes':
        !('ms' in command) || events.length === 0 || (before.leased && actor.generation === before.generation),
      'a stop wins': command.type !== 'stop' || !['running', 'ready', 'waiting'].includes(is.status),
      'only a person lifts a halt':
        !['halted', 'paused'].includes(was.status) ||
        actor.kind === 'person' ||
        !['ready', 'running', 'done'].includes(is.status),
      'an ending is final': !['done', 'cancelled'].includes(was.status) || is.status === was.status,
      'done is proved': is.status !== 'done' || was.status === 'done' || this.#isProved(after),
      'unknown usage stays unknown': !this.#unmetered || after.usage.unknown.includes('tokens'),
      'usage never falls': ['iterations', 'ms', 'tokens', 'microUsd'].every(
        (meter) => after.usage[meter] >= before.usage[meter],
      ),
    };
    this.seen.add(is.reason ?? is.status);
    return [...broken, ...Object.entries(rules).flatMap(([name, holds]) => (holds ? [] : name))];
  }

  #isGreen(id: string, mustBeSealed: boolean) {
    return this.#findings?.some(
      ({ criterion, verdict, sealed }) => criterion === id && verdict === 'met' && (sealed || !mustBeSealed),
    );
  }

  #isProved({ terms, evidence, effects }: GoalState) {
    const strengths = { model: 'attested', person: 'confirmed' };
    const isMet = ({ id, by }) =>
      by in strengths
        ? evidence.some(
            ({ criterion, verdict, strength }) => criterion === id && verdict === 'met' && strength === strengths[by],
          )
        : this.#isGreen(id, by === 'command');
    return terms.criteria.every(isMet) && effects.length === 0 && !this.#inDoubt;
  }

  #take(event: GoalEvent, before: GoalState, move: Move): string[] {
    if (event.type === 'turn_intended') return this.#gate(event.intent, before, move);
    if (event.type === 'signed') this.#grants = [];
    if (event.type === 'granted')
      this.#grants = [...this.#grants.filter(({ expires }) => move.at < expires), { ...event.grant }];
    if (event.type === 'revoked') this.#revoke(event.grants);
    if (['signed', 'edited', 'rewound', 'revoked'].includes(event.type)) this.#approved = null;
    if (['signed', 'edited', 'rewound'].includes(event.type)) this.#findings = null;
    if (event.type === 'approved') this.#approved = event.step.digest;
    if (event.type === 'settled') this.#inDoubt = false;
    if (event.type === 'checked') this.#findings = event.round.findings;
    if (event.type === 'turn_finished') {
      const { step, phase } = this.#open.get(event.id);
      const { ending, spend, changed } = event.result;
      this.#inDoubt ||= step !== undefined && step.reach !== 'local' && ['cut', 'interrupted'].includes(ending.kind);
      this.#unmetered ||= spend.tokens === null;
      if (!phase || changed.total > 0) this.#findings = null;
    }
    return [];
  }

  #revoke(ids: number[]) {
    for (const grant of this.#grants) if (ids.includes(grant.id)) grant.count = 0;
    if (this.#grants.every(({ count }) => count === 0)) this.#grants = [];
  }

  #gate(intent, { usage, terms, updatedAt, standing }: GoalState, { command, at }: Move): string[] {
    const { step, phase, authority } = intent;
    const isOutward = step !== undefined && step.reach !== 'local';
    const live = this.#grants.filter(({ expires }) => at < expires);
    const grant = live.find(
      ({ id, count, actions }) =>
        id === authority?.id && count > 0 && (actions.includes('*') || actions.includes(step.action)),
    );
    const isGranted =
      grant && step.reach !== 'irreversible' && !live.some(({ except }) => except.includes(step.action));
    const rules = {
      'the kill switch is clear': command.killSwitch === 'clear' && standing.status === 'running',
      'the clock has not jumped back': at > updatedAt - 10 * 60_000,
      'there is authority':
        !step || (!isOutward && !terms.isAlwaysGated) || this.#approved === step.digest || isGranted,
      'there is budget':
        (phase === 'review' || usage.iterations < terms.budget.iterations) &&
        usage.tokens < (terms.budget.tokens ?? Infinity) &&
        (!isOutward || this.#outward < (terms.actionCaps.outward ?? Infinity)),
      'nothing is replayed': !this.#inDoubt,
      'outward needs are sealed': !isOutward || step.needs.every((id) => this.#isGreen(id, true)),
    };
    if (grant) grant.count--;
    if (step) this.#approved = null;
    this.#outward += Number(isOutward);
    this.#open.set(intent.id, intent);
    this.seen.add(`${authority?.kind} authority`);
    return Object.entries(rules).flatMap(([name, holds]) => (holds ? [] : name));
  }
}
