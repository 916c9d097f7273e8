import { appendFileSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Citation, ToolResult } from '../goal/session/audit.ts';
import type { Binding } from '../goal/session/binding.ts';
import { lastLinesOf, parsed, readJsonFile, writeJsonFile } from './small-files.ts';

const MAX_ID_LENGTH = 200;
/** Only the newest results can be cited, so that an audit costs the same however long a conversation is. */
const RESULTS_READ_BYTES = 512 * 1024;

/** How far a conversation's transcripts have been read, and the tokens found in them since the last booking. */
export interface Meter {
  files: Record<string, { offset: number; id?: string; fresh?: number; cached?: number }>;
  /** For a host that reports a running total in place of a transcript: what that last was. */
  total?: number;
  /** Null where the host shows no usage. */
  fresh: number | null;
  cached: number;
  interrupted?: boolean;
}

interface Documents {
  binding: Binding;
  /** A turn is open. `since` is when its time was last booked. */
  turn: { since: number; meter: Meter };
  /** The meter as a hook last read it, which is good for as long as the turn's `since` is the same. */
  reading: Documents['turn'];
  /** What each marked criterion rests on. */
  cited: Citation[];
  /** How often the agent has been told that the budget is spent. */
  'wrapped-up': number;
  /** The goal has to be told to the model again, at the next hook that can carry it. */
  forgotten: true;
  /** For a host whose stop event does not carry the agent's last message: whether that was a question. */
  asked: boolean;
}

/**
 * Small files beside the ledger, one folder for each conversation that holds a goal. A hook runs at every tool call,
 * and opening SQLite would double its time.
 */
export class ConversationFiles {
  readonly #folder: string;

  /** Null for an id that is empty or absurd, which matches nobody. */
  static of(home: string, id: string): ConversationFiles | null {
    const name = id.trim() === '' ? '' : fileNameOf(id);
    return name && name.length <= MAX_ID_LENGTH ? new ConversationFiles(join(home, 'conversations', name)) : null;
  }

  private constructor(folder: string) {
    this.#folder = folder;
  }

  read<Name extends keyof Documents>(name: Name): Documents[Name] | undefined {
    return readJsonFile(join(this.#folder, name));
  }

  write<Name extends keyof Documents>(name: Name, value: Documents[Name]): void {
    writeJsonFile(this.#folder, name, value);
  }

  remove(...names: (keyof Documents | 'results')[]): void {
    for (const name of names) rmSync(join(this.#folder, name), { force: true });
  }

  removeAll(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** The open turn, with its meter as far on as anyone has read it. */
  get turn(): Documents['turn'] | undefined {
    const turn = this.read('turn');
    const reading = turn && this.read('reading');
    return reading?.since === turn?.since ? reading : turn;
  }

  /** Tells the hook after a call that the one before it took a snapshot. */
  markEdit(call: string): void {
    writeFileSync(this.#editMark(call), '');
  }

  takeEditMark(call: string): boolean {
    const isMarked = existsSync(this.#editMark(call));
    if (isMarked) rmSync(this.#editMark(call), { force: true });
    return isMarked;
  }

  #editMark(call: string): string {
    return join(this.#folder, `edit-${fileNameOf(call).slice(-MAX_ID_LENGTH)}`);
  }

  addResult(result: ToolResult): void {
    // Each starts a line of its own, so that one torn by a crash spoils no other.
    appendFileSync(join(this.#folder, 'results'), `\n${JSON.stringify(result)}`);
  }

  /** Oldest first. */
  results(): ToolResult[] {
    return lastLinesOf(join(this.#folder, 'results'), RESULTS_READ_BYTES).flatMap(
      (line) => parsed<ToolResult>(line) ?? [],
    );
  }

  /** When a tool last ended, which is the last sign of work in a turn that never reported its end. */
  get lastResultAt(): number {
    return statSync(join(this.#folder, 'results'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  }
}

/** Safe on any file system, those that ignore case included. */
function fileNameOf(id: string): string {
  return id.replace(/[^a-z\d-]/g, (char) => `_${char.charCodeAt(0).toString(16)}_`);
}
