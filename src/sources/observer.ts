import type { Source } from '../goal/contract/sources.ts';
import type { CommandEnding } from '../process/confinement/run-confined.ts';
import type { Stream } from '../process/run-process.ts';
import type { Findings } from './findings.ts';

export interface RunOptions {
  timeoutMs: number;
  signal: AbortSignal;
  onOutput(chunk: Buffer, stream: Stream): void;
}

export interface ObserveContext {
  root: string;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** A person's answers, by the id of the source that asks. */
  answers: Record<string, string>;
  /** Runs a source's command as it was signed. */
  run(command: string, options: RunOptions): Promise<CommandEnding>;
}

/** One reading of one source. */
export interface Visit extends ObserveContext {
  source: Source;
  /** The command, path, address, query or question. */
  target: string;
  limit: number;
  timeoutMs: number;
  /** Ends on a stop, and when the source's time is up. */
  signal: AbortSignal;
  findings: Findings;
}

/** Reads one kind of source into `visit.findings`. What it throws becomes a gap, and what it found until then stays. */
export type Observer = (visit: Visit) => Promise<void>;
