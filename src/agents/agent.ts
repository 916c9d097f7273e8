import type { Budget, Spend } from '../goal/state/budget.ts';
import type { AgentChoice, Isolation, TurnEnding } from '../goal/state/turn.ts';
import type { Allowances } from '../process/confinement/confinement.ts';
import type { Toolbox } from './toolbox.ts';

/** What a driver knows before the first turn. */
export interface AgentSetting {
  choice: AgentChoice;
  root: string;
  /** goalseal's state folder, which the agent has no business in. */
  home: string;
  env: NodeJS.ProcessEnv;
  /** The signed commands, which the agent must be able to run. */
  checks: readonly string[];
  /** The caps of the whole goal, for a driver that refuses some before the first turn. */
  budget?: Budget;
  /** Other folders that it must not see, such as held-out checks. */
  hidden?: readonly string[];
  /** What the goal grants its checks, which a host in goalseal's sandbox needs in order to run them. */
  allowances?: Allowances;
  /** A host may use its own web search, though its commands have no network. */
  maySearch?: boolean;
  /** For the agent named `function`. */
  ownAgent?: OwnAgent;
  /** For the built-in agent. It is called with each turn's environment. */
  toolboxFor?(env: NodeJS.ProcessEnv): Promise<Toolbox>;
}

/** A function of the program that runs goalseal as a library. What it gives back is its report. */
export type OwnAgent = (turn: Turn, root: string) => Promise<{ said?: string } | undefined>;

export interface Turn {
  briefing: string;
  /** The setting's environment, with the GOALSEAL_ variables added. */
  env: NodeJS.ProcessEnv;
  /** A temporary folder that the agent must be able to read and write: its report goes there. */
  scratch: string;
  allowance: Budget;
  /** Aborted on a stop, or when the allowance is used up. */
  signal: AbortSignal;
  /** What the agent is doing now, as outside text. */
  onActivity(text: string): void;
  /** This turn's spend so far, as often as it is known. */
  onSpend(spend: Spend): void;
  tools?: ToolObserver;
}

/** Is told of every tool call, so that the agent's changes can be told from the user's. `at` is the host's own time. */
export interface ToolObserver {
  /** `tool` and `input` are in the host's terms. */
  onStart(id: string, tool: string, input: Record<string, unknown>, at?: number): void;
  onFinish(id: string, at?: number): void;
  /** A call has finished whose start may not have been reported. */
  onResult(id: string, tool: string, input: Record<string, unknown>): void;
  /** What was reported as started has turned out to be no call. */
  onCancel(id: string): void;
}

export interface TurnOutcome {
  ending: TurnEnding;
  spend: Spend;
  /** The agent's last words. */
  said: string;
}

/** A way to have an agent take one turn. Every turn is a new conversation: the briefing carries the history. */
export interface Agent {
  /** Caps that this agent can never report against. A goal that has one is refused. */
  cannotMeter: readonly ('tokens' | 'microUsd')[];
  isolation: Isolation;
  takeTurn(turn: Turn): Promise<TurnOutcome>;
}
