import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError } from '../../goal/refusal.ts';
import type { GoalEntry } from '../../ledger/registry.ts';
import { parsed } from '../../ledger/small-files.ts';

/** What a tool call may do to the project's files. It holds no command text, which may contain secrets. */
export interface ToolEffect {
  /** The paths that it names as written, relative to the project or, for a command, to any directory in it. */
  paths: string[];
  /** `edit` writes only `paths`; `simple` is a command that appears to; `opaque` may write anything. */
  kind: 'edit' | 'simple' | 'opaque';
  /** It may go on after its result, so it counts as running until the turn ends. */
  isBackground?: boolean;
  /** It runs a git command that can move HEAD. */
  movesHead?: boolean;
}

export type TurnRecord =
  /** Changes are attributed from here. A session turn has another after each booking. */
  | { type: 'baseline'; turnId: string; at: number; reflogCursor: string; gitTrace?: string }
  /** `changedAt` has the ctime of each of `paths` before the call. */
  | ({ type: 'call_started'; id: string; at: number; changedAt: number[] } & ToolEffect)
  | { type: 'call_finished'; id: string; at: number; inodes?: number[] }
  | { type: 'call_cancelled'; id: string }
  | { type: 'runner_died' | 'agent_ended'; turnId: string; at: number }
  | { type: 'snapshot_taken'; turnId: string; snapshot: string };

/** What the watchdog needs to close a turn. */
export interface OpenTurn {
  home: string;
  entry: GoalEntry;
  turnId: string;
}

/** The evidence of who changes files during a goal's open turn. It is a file, so hooks need no ledger and a crash keeps it. */
export class TurnLog {
  readonly path: string;

  constructor(home: string, goalId: string) {
    this.path = join(home, 'snapshots', goalId, 'turn-log');
  }

  append(record: TurnRecord): void {
    try {
      // Each starts a line of its own, so that one torn by a crash spoils no other.
      appendFileSync(this.path, `\n${JSON.stringify(record)}`);
    } catch (error) {
      // The store is missing or its disk is full, which the next snapshot reports.
      if (!isSystemError(error)) throw error;
    }
  }

  read(): TurnRecord[] {
    const lines = existsSync(this.path) ? readFileSync(this.path, 'utf8').split('\n').filter(Boolean) : [];
    return lines.flatMap((line) => parsed<TurnRecord>(line) ?? []);
  }
}
