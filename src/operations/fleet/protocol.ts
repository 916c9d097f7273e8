// All that goalseal and its fleet package know of each other. What travels here ends up in Temporal's history, so it is small.

/** Raised whenever these shapes change. */
export type Protocol = 2;

/** JSON, and an SSH signature over it. */
export interface Signed {
  text: string;
  signature: string;
}

/** How a goal stands. The rest is in its ledger. */
export interface Report {
  status: string;
  reason: string | null;
  detail: string;
  /** When a wait for the clock ends, in epoch milliseconds. */
  until: number | null;
  iteration: number;
  criteria: { id: string; verdict: string }[];
  usage: { iterations: number; seconds: number; tokens: number | null; usd: number | null };
  cost: string;
  /** The newest event of the chain. An answer names it, and is void for any other. */
  head: string;
  /** The commit that holds the ledger up to there. Empty until the goal has begun. */
  checkpoint: string;
  /** The public keys of the shifts that may have pushed ledger commits after `checkpoint`. */
  signers?: string[];
  /** The commit that a worker last pushed to the goal's branch. */
  branchCommit?: string;
  /** Where a worker has saved files that were not pushed, because they are ignored or hold a secret. */
  withheld?: string;
  /** Why the latest answer did nothing. */
  refused: string | null;
}

/** A worker's sign of life, with what would be charged if it were the last. */
export interface Pulse {
  report: Report;
  beat: { unbookedMs: number; spend: { tokens: number | null; microUsd: number | null } } | null;
}

/** One worker's spell on a goal: from wherever its ledger stands to its next ending. */
export interface Shift {
  order: Signed;
  answers: Signed[];
  /** Who or what has stopped the goal. */
  stop: string | null;
  /** The last that was heard of it. */
  last: Pulse | null;
}

/** A shift's line to the server. */
export interface Line {
  /** Aborted when the goal is stopped, or the shift has been given to another worker. */
  signal: AbortSignal;
  isLost(): boolean;
  /** The worker is shutting down, so no new effect should begin. */
  isLeaving(): boolean;
  /** Gives the source of the heartbeats. */
  pulseWith(source: () => Pulse | null): void;
  /** Sends a heartbeat until the server answers or one of the above holds. True if the server has recorded it. */
  confirm(): Promise<boolean>;
}

/** A goal's workflow, as the server has it. */
export interface Sighting {
  id: string;
  order: Signed;
  phase: 'queued' | 'working' | 'idle' | 'closed';
  worker: string | null;
  report: Report | null;
  /** Why the latest shift, or the workflow itself, failed. */
  problem: string | null;
}

export interface SubmitSettings {
  queue: string;
  patienceMs: number;
  report: Report | null;
}

export interface Desk {
  /** False if it has been submitted before, and has not failed. The first shift starts from `report`. */
  submit(id: string, order: Signed, settings: SubmitSettings): Promise<boolean>;
  look(id: string): Promise<Sighting | null>;
  /** Like `look`, with the report of a shift that has ended even if no worker has updated the workflow since. */
  lookWithHistory(id: string): Promise<Sighting | null>;
  /** Newest first. */
  list(most: number): Promise<Sighting[]>;
  /** The id of every goal that has not ended. */
  open(): Promise<string[]>;
  answer(id: string, answer: Signed): Promise<void>;
  stop(id: string, cause: string): Promise<void>;
  close(): Promise<void>;
}

export interface Server {
  address: string;
  env: Record<string, string | undefined>;
}

export interface Post {
  queue: string;
  jobs: number;
  /** Aborting it lets the effects under way finish, and hands their goals on. */
  leave: AbortSignal;
  onReady(): void;
  /** A report of `draft` says that the order can never run. A throw gives the goal to the next worker. */
  work(shift: Shift, line: Line): Promise<Report>;
}

export interface Engine {
  protocol: Protocol;
  connect(server: Server): Promise<Desk>;
  serve(server: Server, post: Post): Promise<void>;
}
