import type { Agent } from '../agents/agent.ts';
import type { CommandOf, KillSwitch, RunnerCommand } from '../goal/machine/commands.ts';
import { killed } from '../goal/machine/conclude.ts';
import type { Actor } from '../goal/machine/events.ts';
import { Refusal } from '../goal/refusal.ts';
import { type Caps, type Spend, UNKNOWN_SPEND } from '../goal/state/budget.ts';
import type { Provider, Reasoning } from '../goal/state/cycle.ts';
import type { Standing } from '../goal/state/standing.ts';
import type { GoalState } from '../goal/state/state.ts';
import type { AgentChoice } from '../goal/state/turn.ts';
import { type Activity, allLeases, type Beat, dropLease, type Holder, putLease, renewLease } from '../ledger/leases.ts';
import { ownIdentity } from '../process/identity.ts';
import { withHappening } from './activity.ts';
import type { Goal } from './goal.ts';
import type { Happening, Watcher } from './happenings.ts';
import type { Keeper } from './keeper.ts';
import { isAlive } from './liveness.ts';

export const POLL_MS = 100;
const BEAT_MS = 1000;

/** What each phase works with. */
export interface Run {
  goal: Goal;
  runner: Runner;
  /** Null where declared actions reach the goal. */
  agent: Agent | null;
  /** Opens the agent for a phase. What the wish leaves open is as for the run's own. */
  hire?(wish: Partial<AgentChoice>): Promise<{ agent: Agent; choice: AgentChoice }>;
  /** A phase's document that was written elsewhere, as by an agent inside its host. */
  submission?: { phase: Reasoning; document: unknown; provider: Provider };
  watch: Watcher;
  keeper?: Keeper;
}

type Unbooked<Command> = Command extends unknown ? Omit<Command, 'ms'> : never;

export function runtime(generation?: number): Actor {
  return { kind: 'runtime', name: 'goalseal', channel: 'loop', generation };
}

/** Refuses while any goal's runner is at work in this goal's folder. */
export function claimFolder({ database, chain }: Goal): void {
  const rival = allLeases(database).find((lease) => lease.folder === chain.entry.folder && isAlive(lease));
  if (!rival) return;
  throw new Refusal(
    'busy',
    `${rival.slug} is already at work in this folder (process ${rival.holder.pid}).`,
    `Let it finish or run \`goalseal stop ${rival.slug}\`. To work on two goals at once, add --worktree.`,
  );
}

/** Turns a throw of the kill switch, or an abort such as Ctrl-C, into a recorded stop. */
export function heedStops(goal: Goal, interrupt: AbortSignal | undefined): GoalState {
  const cause = interrupt?.aborted ? String(interrupt.reason) : killed(goal.killSwitch)?.detail;
  return cause ? goal.chain.execute({ type: 'stop', cause }, runtime()) : goal.state;
}

/** The holder of a goal's lease: it keeps the heartbeat and the clock, and watches for a stop. */
export class Runner {
  /** What the open turn has spent so far. It goes out with each heartbeat, so a crash cannot hide it. */
  spend: Spend = UNKNOWN_SPEND;
  /** The snapshot of a turn that has only just ended, which the checks need not take again. */
  justTaken: string | undefined;
  readonly #stop = new AbortController();
  readonly #poll: NodeJS.Timeout;
  #bookedAt = performance.now();
  #beatAt = performance.now();
  #lately: Activity[] = [];

  /** Null if the kill switch stopped the goal before it began. */
  static begin(goal: Goal, start: Omit<CommandOf<'begin_run'>, 'killSwitch'>, interrupt?: AbortSignal): Runner | null {
    const holder = { mark: goal.mark, ...ownIdentity() };
    const state = goal.database.transaction(() => {
      claimFolder(goal);
      const next = goal.chain.execute({ ...start, killSwitch: goal.killSwitch }, runtime());
      if (next.leased) putLease(goal.database, goal.chain.entry, holder, beatOf(0, UNKNOWN_SPEND));
      return next;
    });
    return state.leased ? new Runner(goal, holder, runtime(state.generation), interrupt) : null;
  }

  private constructor(
    readonly goal: Goal,
    private readonly holder: Holder,
    private readonly actor: Actor,
    private readonly interrupt: AbortSignal | undefined,
  ) {
    this.#poll = setInterval(() => this.#tick(), POLL_MS);
  }

  /** Aborted once the goal has been stopped, or this runner can no longer be sure that it has not. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get killSwitch(): KillSwitch {
    return this.goal.killSwitch;
  }

  /** News goes out with the next poll, and does not wait for the heartbeat's time. */
  notice(happening: Happening): void {
    const lately = withHappening(this.#lately, happening, this.goal.env);
    if (lately !== this.#lately) this.#beatAt = -Infinity;
    this.#lately = lately;
  }

  /** Looks now, without waiting for the next poll. */
  mayGoOn(): boolean {
    const { standing, generation } = heedStops(this.goal, this.interrupt);
    return standing.status === 'running' && generation === this.actor.generation && !this.signal.aborted;
  }

  /** What the next effect may spend, or null if the run is over. Time spent waiting for that is not charged. */
  async admit(keeper: Keeper): Promise<Caps | null> {
    const asked = performance.now();
    const answer = await keeper.admit(this.goal, this.signal);
    this.#bookedAt += performance.now() - asked;
    if ('within' in answer) return answer.within;
    this.record({ type: 'end_run', ending: this.goal.state.deferred ?? answer.ending });
    return null;
  }

  /** Books the time since the last record along with the command. */
  record(command: Unbooked<RunnerCommand>): GoalState {
    const ms = this.#unbookedMs();
    const { chain, database } = this.goal;
    const state = database.transaction(() => {
      const next = chain.execute({ ...command, ms }, this.actor);
      if (next.leased) renewLease(database, chain.entry, this.holder, beatOf(0, UNKNOWN_SPEND, this.#lately));
      else dropLease(database, chain.entry);
      return next;
    });
    this.#bookedAt += ms;
    this.justTaken = command.type === 'finish_turn' ? command.result.snapshot : undefined;
    this.spend = UNKNOWN_SPEND;
    return state;
  }

  /** Gives up the lease. With a turn still open it is left to lapse, and recovery settles that turn. */
  end(ending: Standing): void {
    clearInterval(this.#poll);
    const { effects, leased, generation } = this.goal.state;
    if (effects.length === 0 && leased && generation === this.actor.generation)
      this.record({ type: 'end_run', ending });
    if (this.signal.reason instanceof Refusal) throw this.signal.reason;
  }

  #unbookedMs(): number {
    return Math.floor(performance.now() - this.#bookedAt);
  }

  #tick(): void {
    try {
      if (!this.mayGoOn()) this.#stop.abort();
      if (performance.now() - this.#beatAt < BEAT_MS) return;
      this.#beatAt = performance.now();
      const beat = beatOf(this.#unbookedMs(), this.spend, this.#lately);
      renewLease(this.goal.database, this.goal.chain.entry, this.holder, beat);
    } catch (error) {
      // Work must not go on where a stop could not be seen.
      this.#stop.abort(error);
    }
  }
}

function beatOf(unbookedMs: number, spend: Spend, lately: Activity[] = []): Beat {
  return { at: Date.now(), unbookedMs, spend, lately };
}
