import type { Terms } from '../contract/terms.ts';
import type { HorizonEntry } from '../horizon/record.ts';
import type { Refusal } from '../refusal.ts';
import type { SessionCommand } from '../session/session.ts';
import type { Caps, Spend } from '../state/budget.ts';
import type { Plan, Step } from '../state/course.ts';
import type { Grant } from '../state/gate.ts';
import type { Standing } from '../state/standing.ts';
import type { Signature } from '../state/state.ts';
import type { AgentChoice, Isolation, TurnIntent, TurnResult } from '../state/turn.ts';
import type { Actor, CheckRound, GoalEvent, PhaseOutcome } from './events.ts';

/** The kill switch as it was just read. One that cannot be read counts as thrown. */
export type KillSwitch = 'clear' | 'thrown' | 'unreadable';

/** What only a person may ask for. */
export type PersonCommand =
  | {
      type: 'sign';
      signature: Omit<Signature, 'by' | 'at' | 'revision'>;
      terms: Terms;
      baseline: CheckRound;
      adopted: string[];
      /** Local actions that this amendment changes, and their facts. */
      voided?: string[];
    }
  | { type: 'resume'; note: string | null; killSwitch: KillSwitch }
  | { type: 'skip' }
  /** `step` is the request that waits, bound to the files that were shown. */
  | { type: 'approve'; criteria: string[]; snapshot: string; step?: Step }
  | { type: 'settle'; happened: boolean }
  | { type: 'grant'; grant: Omit<Grant, 'id' | 'by'> }
  | { type: 'reject'; criteria: string[]; reason: string }
  /** Readies any open goal for one last review. */
  | { type: 'close' }
  | { type: 'cancel'; reason: string }
  | { type: 'rewind'; from: string; to: string; target: string };

/** What anyone may ask for. */
export type OpenCommand =
  | { type: 'pause' }
  | { type: 'stop'; cause: string }
  /** Without an id, every grant and any unused approval. */
  | { type: 'revoke'; id?: number }
  | { type: 'lend'; id: string; wanted: Caps }
  | { type: 'repay'; id: string; spend: Spend; ms: number }
  | { type: 'begin_notice' }
  | { type: 'finish_notice'; problem: string | null }
  /** `fresh`: the checks have only just run, so the run need not begin with them. */
  | { type: 'begin_run'; agent: AgentChoice; isolation: Isolation; fresh: boolean; killSwitch: KillSwitch };

/** What only the runner that holds the lease may record. `ms` is its working time since its last command. */
export type RunnerCommand = { ms: number } & (
  | { type: 'record_checks'; round: CheckRound; trespass: string | null; killSwitch: KillSwitch }
  | {
      type: 'begin_turn';
      intent: Omit<TurnIntent, 'iteration' | 'reserved' | 'authority'>;
      killSwitch: KillSwitch;
      within?: Caps;
    }
  | { type: 'finish_turn'; id: string; result: TurnResult }
  /** `objection`: why a reviewer wants the goal amended. */
  | { type: 'finish_phase'; outcome: PhaseOutcome; plan?: Plan; objection?: string }
  | { type: 'ask'; source: string; question: string }
  | { type: 'begin_occurrence'; snapshot: string; next: number | null }
  /** Ends the run for a cause that only the runner can see. */
  | { type: 'hold'; ending: Standing }
  /** `ending` applies if the goal has not reached one of its own. */
  | { type: 'end_run'; ending: Standing }
);

export type HorizonCommand =
  | { type: 'note_horizon'; entry: HorizonEntry }
  /** Checks that the runtime ran outside a run, under that revision of the signature. */
  | { type: 'survey_horizon'; round: CheckRound; revision: number; isStopped: boolean };

export type Command =
  PersonCommand | OpenCommand | RunnerCommand | HorizonCommand | (SessionCommand & { killSwitch: KillSwitch });
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;

export interface Stamp {
  actor: Actor;
  at: number;
}

export type Decision = GoalEvent[] | Refusal;
