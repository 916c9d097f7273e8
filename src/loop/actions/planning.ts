import { factsGivenBy } from '../../goal/contract/facts.ts';
import { AGENT_STEP, hasFailed, type Plan, type PlannedStep } from '../../goal/state/course.ts';
import { evidenceFor, type GoalState, holds } from '../../goal/state/state.ts';
import { listOf } from '../../goal/text.ts';
import { statsOf } from '../../ledger/action-stats.ts';
import { solve } from '../../planner/solve.ts';
import type { Goal } from '../goal.ts';
import { reachOf, workOf } from './steps.ts';

const LIMITS = { ms: 5000, bytes: 256 * 1024 * 1024, now: (): number => performance.now() };
/** What the agent's turn gives, and what a failed command needs before it is tried again. No written id has a colon. */
const MENDED = 'agent:mended';

export type Route = Omit<Plan, 'cause'>;
export type Routing = { route: Route } | { impasse: string };

/** The planning problem that a goal poses as it now stands. */
export class Planning {
  readonly #state: GoalState;
  readonly #steps = new Map<string, PlannedStep & { removes: string[]; isTask: boolean }>();
  readonly #facts: string[];
  readonly #want: string[];

  constructor(
    goal: Goal,
    private readonly hasAgent: boolean,
  ) {
    const { state, contract, database, chain } = goal;
    const { criteria } = state.terms;
    this.#state = state;
    for (const action of contract.actions ?? []) {
      const { id, task, needs = [], removes = [], cost: declared = 1 } = action;
      if (task !== undefined && !hasAgent) continue;
      const learned = statsOf(database, chain.entry.folder, workOf(action));
      // A minute costs 1, and what fails half the time must be done twice.
      const expected = learned && ((declared + learned.meanMs / 60_000) * (learned.runs + 1)) / (learned.successes + 1);
      const cost = expected === null ? declared : Math.round(expected * 100) / 100;
      const step = { action: id, reach: reachOf(action), needs, gives: factsGivenBy(action, contract), cost, declared };
      this.#steps.set(id, { ...step, learned, removes, isTask: task !== undefined });
    }
    // What is asked or judged only later is taken on trust until then.
    const isTrusted = ({ id, by }: (typeof criteria)[number]): boolean =>
      by === 'person' || (by === 'model' && !evidenceFor(state, id)) || evidenceFor(state, id)?.skipped === true;
    this.#want = criteria.map(({ id }) => id);
    this.#facts = [
      ...criteria.flatMap((criterion) => (isTrusted(criterion) ? criterion.id : [])),
      ...[...this.#want, ...state.course.facts].filter((fact) => holds(state, fact)),
    ];
  }

  /** The cheapest way by declared actions alone, or else one that begins with a turn of the agent. */
  route(alsoFailed?: string): Routing {
    const extra =
      alsoFailed === undefined ? [] : [{ action: alsoFailed, isLocal: this.#steps.get(alsoFailed)?.reach === 'local' }];
    const failures = [...this.#state.course.failures, ...extra];
    const all = [...this.#steps.values()];
    const sound = all.filter((step) => !hasFailed({ failures }, step.action));
    const declared = this.#solve(sound, []);
    if ('route' in declared || !this.hasAgent) return this.#naming(declared, failures);

    const mendable = all.filter((step) => failures.some(({ action, isLocal }) => isLocal && action === step.action));
    const retried = mendable.map((step) => (step.isTask ? step : { ...step, needs: [...step.needs, MENDED] }));
    const usable = [...sound, ...retried];
    const open = this.#state.terms.criteria.flatMap(({ id, isOutward }) =>
      isOutward || this.#facts.includes(id) ? [] : id,
    );
    const givers = [...sound, ...mendable.filter(({ isTask }) => isTask)];
    const ungiven = open.filter((fact) => !givers.some(({ gives }) => gives.includes(fact)));
    const turns = [
      [...ungiven, MENDED],
      [...open, MENDED],
    ].map((gives) => this.#solve(usable, gives));
    return turns.find((turn) => 'route' in turn) ?? this.#naming(turns.at(-1) ?? declared, failures);
  }

  /** Why the rest of the recorded plan no longer leads to the goal, or what it would cost. */
  assess(ahead: readonly string[]): { flaw: string } | { cost: number } {
    const facts = new Set(this.#facts);
    let cost = 0;
    for (const action of ahead) {
      const step = this.#steps.get(action);
      const lacking = step?.needs.filter((fact) => !facts.has(fact)) ?? [];
      if (!step) return { flaw: `${action} is no longer to be done` };
      if (lacking.length > 0) return { flaw: `${listOf(lacking)} no longer holds, and ${action} needs it` };
      for (const fact of step.removes) facts.delete(fact);
      for (const fact of step.gives) facts.add(fact);
      cost += step.cost;
    }
    const lacking = this.#want.filter((fact) => !facts.has(fact));
    return lacking.length > 0 ? { flaw: `${listOf(lacking)} does not hold` } : { cost };
  }

  /** Whether the actions could reach the goal if none had failed. */
  isEverSolvable(): boolean {
    return 'route' in this.#solve([...this.#steps.values()], []);
  }

  stepFor(action: string): PlannedStep | undefined {
    return this.#steps.get(action);
  }

  /** What an action needs that does not hold, and will not by being asked for. */
  lacking(action: string): string[] {
    return this.#steps.get(action)?.needs.filter((fact) => !this.#facts.includes(fact)) ?? [];
  }

  #solve(steps: (PlannedStep & { removes: string[] })[], byAgent: string[]): Routing {
    const actions = steps.map((step) => ({ ...step, id: step.action }));
    const solution = solve({ facts: [...this.#facts, ...byAgent], want: this.#want, actions }, LIMITS);
    if (solution.outcome === 'impossible') return { impasse: solution.explanation };
    if (solution.outcome === 'ran_out') return { impasse: `The planner ran out of ${solution.of}.` };
    const chosen = solution.steps
      .flatMap((id) => this.#steps.get(id) ?? [])
      .map(({ removes: _, isTask: __, ...step }) => step);
    const turn = byAgent.length > 0 ? [agentStep(byAgent.filter((fact) => fact !== MENDED))] : [];
    return { route: { steps: [...turn, ...chosen], cost: solution.cost + turn.length, optimal: solution.optimal } };
  }

  #naming(routing: Routing, failures: { action: string }[]): Routing {
    if ('route' in routing || failures.length === 0) return routing;
    return {
      impasse: `${routing.impasse} Left out for having failed: ${listOf(failures.map(({ action }) => action))}.`,
    };
  }
}

export function agentStep(gives: string[]): PlannedStep {
  return { action: AGENT_STEP, reach: 'local', needs: [], gives, cost: 1, declared: 1, learned: null };
}
