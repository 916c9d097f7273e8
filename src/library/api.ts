// The build ships this file as the package's types, so it imports nothing and holds only declarations.

/** Opens the project that `folder` is in. It creates nothing, and holds nothing open between calls. */
export declare function openProject(folder?: string, options?: OpenOptions): Project;

export interface OpenOptions {
  /** For checks and agents, and where `GOALSEAL_HOME` is read. Default: `process.env`. */
  env?: Record<string, string | undefined>;
}

/** A slug may be left out where only one goal is open. Every method rejects with a `Refusal` for an expected "no". */
export interface Project {
  readonly root: string;
  /** Writes `goals/<slug>/goal.yaml` as `goalseal new` does, and gives the slug. Nothing runs yet. */
  draft(outline: Outline): Promise<string>;
  /** Agrees to the goal file's commands for the user, and runs them for a baseline. */
  sign(slug?: string, options?: SignOptions): Promise<Status>;
  /** Runs a goal that is ready until it is done, waits or halts. Any other is left as it is. */
  run(slug?: string, options?: RunOptions): Promise<Status>;
  /** Carries on after a pause, a halt or a wait. `note` reaches the agent once. */
  resume(slug?: string, options?: RunOptions & { note?: string }): Promise<Status>;
  status(slug?: string): Promise<Status>;
  list(): Promise<Status[]>;
  /** Up to `limit` events (at most 1,000) whose `seq` is above `after`, oldest first. */
  events(slug?: string, page?: { after?: number; limit?: number }): Promise<GoalEvent[]>;
}

export interface Outline {
  objective: string;
  /** Commands that exit with 0 when the goal is met. */
  checks: string[];
  /** The slug. By default it is made from the objective. */
  name?: string;
  constraints?: string[];
  protect?: string[];
  editable?: string[];
  scope?: string[];
  budget?: { iterations?: number; time?: string; tokens?: number; usd?: number };
}

export interface SignOptions {
  /** Sees what is about to be signed, before any of it runs. Anything but `true` refuses. */
  agree?(preview: Preview): boolean | Promise<boolean>;
}

export interface Preview {
  slug: string;
  /** The whole goal file, parsed. */
  contract: { objective: string; criteria: { id: string; run?: string }[]; [key: string]: unknown };
  /** The files that count only as signed, in a few lines. */
  protected: string[];
}

export interface RunOptions {
  /** Your function, or an agent as `--agent` and `--agent-cmd` choose it. Default: the last one, or a host on PATH. */
  agent?: Agent | { name: string; model?: string; network?: boolean; bypass?: boolean } | { command: string };
  /** Aborting it stops the goal. */
  signal?: AbortSignal;
}

/** Takes one turn. Only the checks decide whether the goal is then met. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function that returns nothing must fit
export type Agent = (turn: Turn) => Promise<Report | void> | Report | void;

export interface Turn {
  /** The task, the state of the checks and the earlier attempts: a prompt, ready for a model. */
  briefing: string;
  /** Where to work. */
  root: string;
  /** `act`, unless the goal has an agent reason in other phases too. */
  phase: string;
  /** What this turn may spend. Null is no cap. */
  allowance: { seconds: number; tokens: number | null; usd: number | null };
  /** Aborted on a stop, or when the allowance is used up. Return promptly then. */
  signal: AbortSignal;
  /** Tells what this turn has spent so far, so that a cap can end it and a crash cannot hide it. */
  spent(total: { tokens?: number; usd?: number }): void;
}

export interface Report {
  /** A line for the record and for later briefings. */
  said?: string;
  /** Ends the run, unless the checks pass. */
  status?: 'blocked' | 'disputed' | 'waiting' | 'pause';
  reason?: string;
  /** With `waiting`: a duration such as `10m`, or an ISO 8601 time. */
  until?: string;
  /** What the turn spent. Where the goal caps one, it is required, here or through `spent`. */
  tokens?: number;
  usd?: number;
  /** In a phase other than `act`: the document that the briefing asks for. */
  document?: object;
}

/** What `goalseal status --json` prints. */
export interface Status {
  slug: string;
  status: 'draft' | 'ready' | 'running' | 'paused' | 'waiting' | 'halted' | 'done' | 'cancelled';
  /** Why it waits or has halted, such as `blocked` or `budget`. */
  reason: string | null;
  detail: string;
  iteration: number;
  criteria: { id: string; verdict: 'met' | 'not_met' | 'unverified'; summary: string }[];
  /** Null is unknown. */
  usage: { iterations: number; seconds: number; tokens: number | null; usd: number | null };
  /** The command that moves it on. */
  next: string | null;
}

/** An entry of the ledger. Its other fields depend on its type, and may change between versions. */
export interface GoalEvent {
  seq: number;
  /** Epoch milliseconds. */
  at: number;
  type: string;
  actor: { kind: 'person' | 'agent' | 'runtime'; name: string; channel: string };
}

export declare class Refusal extends Error {
  private constructor();
  /** Such as `bad_input`, `not_found`, `already_met`, `person_only` or `damaged`. */
  readonly code: string;
  /** What to do about it. */
  readonly next: string;
}
