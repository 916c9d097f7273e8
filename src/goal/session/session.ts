import type { Terms } from '../contract/terms.ts';
import type { Step } from '../state/course.ts';
import type { Finding } from '../state/evidence.ts';
import type { Authority } from '../state/gate.ts';
import type { Standing } from '../state/standing.ts';
import type { TurnResult } from '../state/turn.ts';

/** One conversation in an agent host. */
export interface Conversation {
  host: string;
  id: string;
}

/** What a goal has because it was begun, or taken up, inside a host. */
export interface Session {
  /** The conversation that last held it. It holds it by id, with no heartbeat. */
  conversation: Conversation | null;
  bound: boolean;
  /** Digest of the requirements that govern until a person signs. Null if the goal came signed. */
  requirements: string | null;
  /** Where things stood when the agent last tried to stop. */
  mark: { snapshot: string; met: number };
  held?: HeldCommand;
}

/** A shell command at the gate. `key` names it and its folder; `command` is the digest of its stored text. */
interface HeldCommand {
  key: string;
  command: string;
}

/** What a conversation has done since the last booking. */
interface Work extends Pick<TurnResult, 'spend' | 'snapshot' | 'changed' | 'attribution'> {
  ms: number;
  /** The agent meant to stop here, so this counts for or against progress. */
  judged: boolean;
}

export type SessionEvent =
  | { type: 'session_opened'; requirements: string; terms: Terms; snapshot: string }
  | { type: 'session_bound'; conversation: Conversation }
  | { type: 'session_released' }
  | { type: 'session_turn_begun'; iteration: number; snapshot: string }
  | ({ type: 'session_worked'; iteration: number } & Work)
  | { type: 'session_attested'; findings: Finding[] }
  | { type: 'session_command_held'; step: Step; held: HeldCommand }
  | { type: 'session_command_allowed'; step: Step; held: HeldCommand; authorities: Authority[] }
  | { type: 'session_budget_set'; tokens: number };

export type SessionCommand =
  | { type: 'open_session'; requirements: string; terms: Terms; snapshot: string }
  | { type: 'bind_session'; conversation: Conversation }
  | { type: 'release_session' }
  | { type: 'begin_session_turn'; snapshot: string }
  | { type: 'book_session_work'; work: Work }
  /** Concludes on the evidence that there is. */
  | { type: 'judge_session' }
  | { type: 'suspend_session'; standing: Standing }
  /** `findings` have passed the audit. `completes`: the agent holds that nothing else is left. */
  | { type: 'attest_session'; findings: Finding[]; completes: boolean }
  | { type: 'gate_session_command'; step: Step; held: HeldCommand }
  | { type: 'set_session_budget'; tokens: number };

export function holderOf({ session }: { session?: Session }): Conversation | null {
  return session?.bound ? session.conversation : null;
}
