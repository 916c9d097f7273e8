import type { Terms } from '../contract/terms.ts';
import type { HorizonEntry } from '../horizon/record.ts';
import type { SessionEvent } from '../session/session.ts';
import type { Loan, Spend } from '../state/budget.ts';
import type { Plan, Step } from '../state/course.ts';
import type { Provider, Reasoning } from '../state/cycle.ts';
import type { Finding } from '../state/evidence.ts';
import type { Grant } from '../state/gate.ts';
import type { Standing } from '../state/standing.ts';
import type { Signature } from '../state/state.ts';
import type { AgentChoice, Isolation, TurnIntent, TurnResult } from '../state/turn.ts';

export interface Actor {
  kind: 'person' | 'agent' | 'runtime';
  name: string;
  /** How the command arrived. */
  channel: 'cli' | 'web' | 'demo' | 'loop' | 'mcp' | 'host' | 'library' | 'fleet';
  /** The lease that a runner holds. */
  generation?: number;
}

export interface CheckIsolation {
  /** The OS sandbox that checks ran in. */
  sandbox: string | null;
  /** The sandbox could not limit the network. */
  isNetworkOpen?: true;
  /** Whether the sealed copy stood at the project's own path. */
  copy: 'mounted' | 'relocated';
}

/** One run of every check. Checks may write files, so the workspace is recorded before and after. */
export interface CheckRound {
  findings: Finding[];
  snapshot: string;
  left: string;
  isolation: CheckIsolation;
}

/** What a phase yields. The rest of it is in the stored document. */
export interface PhaseOutcome {
  phase: Reasoning;
  provider: Provider;
  document: string;
  /** observe: how many signals are new. spec: how many slices there are. */
  count?: number;
  /** observe: how often something could not be read. */
  gaps?: number;
  /** decide: the action to take. Null if there is nothing to do. */
  choice?: string | null;
  /** review: a model's verdicts on rubrics. */
  attested?: Finding[];
}

/** `ms` is working time since the runner's previous event. */
export type GoalEvent =
  /** `adopted`: the protected files, ignored inputs and tests that an amendment took as they then stood. */
  | {
      type: 'signed';
      signature: Signature;
      terms: Terms;
      adopted: string[];
      /** Local actions that this amendment changes, and their facts. */
      voided?: string[];
    }
  | { type: 'run_started'; generation: number; agent: AgentChoice; isolation: Isolation; fresh: boolean }
  | { type: 'run_ended'; ms: number }
  | { type: 'checked'; round: CheckRound; ms: number }
  | { type: 'turn_intended'; intent: TurnIntent; ms: number }
  | { type: 'turn_finished'; id: string; iteration: number; result: TurnResult; charged: boolean; ms: number }
  | { type: 'phase_finished'; iteration: number; outcome: PhaseOutcome; ms: number }
  | { type: 'planned'; iteration: number; plan: Plan }
  /** `took` is how long the step itself ran. */
  | { type: 'step_judged'; iteration: number; step: Step; problem: string | null; took: number }
  | { type: 'person_needed'; step: Step }
  | { type: 'approved'; step: Step }
  | { type: 'rejected'; action: string }
  | { type: 'settled'; step: Step; happened: boolean }
  | { type: 'granted'; grant: Grant }
  | { type: 'revoked'; grants: number[] }
  | { type: 'asked'; source: string }
  | { type: 'told'; source: string; answer: string }
  | { type: 'occurrence_began'; number: number; next: number }
  /** `isQuiet`: there was nothing to do. */
  | { type: 'occurrence_ended'; number: number; isQuiet: boolean; isSkipped?: true }
  | { type: 'lent'; loan: Loan }
  | { type: 'repaid'; id: string; spend: Spend; ms: number }
  | { type: 'notice_intended' }
  | { type: 'notice_finished'; problem: string | null }
  | { type: 'ending_deferred'; standing: Standing }
  | { type: 'status_changed'; standing: Standing }
  | { type: 'resumed' }
  | { type: 'horizon'; entry: HorizonEntry }
  | { type: 'noted'; note: string }
  | { type: 'answered'; criteria: string[]; verdict: 'met' | 'not_met'; summary: string }
  /** The workspace changed while no agent was at work: a person's edits. */
  | { type: 'edited'; from: string; to: string }
  | { type: 'rewound'; from: string; to: string; target: string }
  | SessionEvent;

export type Recorded<Event extends GoalEvent = GoalEvent> = Event & { seq: number; at: number; actor: Actor };

export type EventOf<Type extends GoalEvent['type']> = Recorded<Extract<GoalEvent, { type: Type }>>;
