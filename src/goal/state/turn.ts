import type { Budget, Spend } from './budget.ts';
import type { Step } from './course.ts';
import type { Provider, Reasoning } from './cycle.ts';
import type { Authority } from './gate.ts';

/** Which agent a run uses. It is recorded, so that `resume` carries on with the same one. */
export interface AgentChoice {
  /** A native driver's name, `command`, or `none` where declared actions reach the goal. */
  name: string;
  command?: string;
  model?: string;
  network?: boolean;
  /** The user asked for the host's own switch that turns off its sandbox and permissions. */
  bypass?: boolean;
}

export interface Isolation {
  sandboxed: boolean;
  /** Whether a push or deploy by the agent itself would be refused. */
  outwardBlocked: boolean;
  /** One sentence for a person. */
  summary: string;
}

/** Durable before the agent or the command starts. */
export interface TurnIntent {
  id: string;
  iteration: number;
  snapshot: string;
  /** Digests of the agent hosts' own configuration files, by name. */
  hostConfig: Record<string, string>;
  briefing: string;
  /** What the turn may spend. It is held back from other effects until the turn ends. */
  reserved: Budget;
  /** Set for a call that only reasons. It costs no iteration. */
  phase?: Reasoning;
  provider?: Provider;
  /** Set where the goal declares actions, or gates every turn. */
  step?: Step;
  authority?: Authority;
}

export type TurnEnding =
  | { kind: 'finished' }
  /** Ended by the runtime: a stop, or the budget. */
  | { kind: 'cut' }
  /** The runner died, so how the turn ended is unknown. */
  | { kind: 'interrupted' }
  /** A command ran and did not succeed. */
  | { kind: 'unsuccessful'; message: string }
  /** It could not do its work at all. With `overBudget`, that is because its next call could have passed a cap. */
  | { kind: 'failed'; message: string; overBudget?: boolean }
  | { kind: 'rate_limited'; message: string; until: number | null };

/** An agent's request to give up or wait. It can end a run, and can never make a goal done. */
export interface AgentRequest {
  status: 'blocked' | 'disputed' | 'waiting' | 'pause';
  reason: string;
  until: number | null;
}

/** A change to a file that snapshots exclude: an ignored one, or one over 100 MiB. */
export interface ExcludedChange {
  /** With a trailing slash, a whole directory. */
  path: string;
  change: 'added' | 'changed' | 'removed';
  isRestorable: boolean;
}

export interface ExcludedSummary {
  /** `fileCount` is set where a directory stands for many of its files. */
  files: (ExcludedChange & { fileCount?: number })[];
  total: number;
}

export interface TurnResult {
  ending: TurnEnding;
  request: AgentRequest | null;
  spend: Spend;
  /** The agent's last words, shortened. They decide nothing. */
  said: string;
  snapshot: string;
  /** The first few changed paths, and how many there are. */
  changed: { paths: string[]; total: number };
  excluded?: ExcludedSummary;
  /** The digest of the record of who made each change. */
  attribution?: string;
  /** How the turn left its bounds, if it did. */
  trespass: string | null;
  /** Of a command: the digest of its stored output, and the ignored inputs of checks if it added to them. */
  output?: string;
  ignored?: string;
}

/** What later briefings say about an iteration. */
export interface Attempt extends Pick<TurnResult, 'said' | 'changed'> {
  iteration: number;
  /** The declared action that it carried out. */
  action?: string;
  /** What the checks then showed; null until they have run. */
  outcome: string | null;
}
