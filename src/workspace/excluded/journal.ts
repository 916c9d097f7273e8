import type { ExcludedChange } from '../../goal/state/turn.ts';
import { type RawPath, readable } from '../git.ts';
import { JsonFile } from '../json-file.ts';

/** An excluded file as one scan found it. */
export interface FileVersion {
  size: number;
  mtimeMs: number;
  ctimeMs: number;
  mode: number;
  backup: { name: string; isHardLink: boolean } | null;
  linkTarget?: RawPath;
  outputDirectory?: RawPath;
  /** A check or an agent generates it, so a rewrite is ordinary work. */
  isGenerated?: boolean;
}

/** Who could write files since the previous scan. `baseline` is the checks at signing, before any agent has worked. */
export type Author = 'user' | 'agent' | 'command' | 'check' | 'baseline' | 'rewind';

export interface JournalEntry {
  author: Author;
  /** The ledger's newest event at the time. */
  seq: number;
  iteration: number;
  /** Null if the file did not exist. */
  before: FileVersion | null;
  isRestorable: boolean;
  existsAfter: boolean;
  /** Who made a change during a turn, as far as its tool calls tell. `contested`: the user may have, so it is kept. */
  verdict?: 'agent' | 'unknown' | 'contested';
  /** Of a rewind: the index of the entry whose `before` it restored. */
  restoredIndex?: number;
  /** Of a rewind of excluded files only: its time. No event records one, since the evidence still holds. */
  standaloneAt?: number;
}

/** For each path, its changes from the first one that an agent or a check made. */
export type Journal = [RawPath, JournalEntry[]][];

export function openJournal(storeDirectory: string): JsonFile<Journal> {
  return new JsonFile<Journal>(storeDirectory, 'excluded-journal.json', []);
}

/** The changes that no rewind has taken back, or all those of one iteration. */
export function listJournaledChanges(storeDirectory: string, iteration?: number): ExcludedChange[] {
  const select = (entries: JournalEntry[]): JournalEntry[] =>
    iteration === undefined
      ? listEffectiveEntries(entries)
      : entries.filter((entry) => entry.iteration === iteration && !['user', 'rewind'].includes(entry.author));
  const journal = openJournal(storeDirectory).read();
  return describeChanges(journal.map(([raw, entries]) => [raw, select(entries)]));
}

function listEffectiveEntries(entries: JournalEntry[]): JournalEntry[] {
  const effective: JournalEntry[] = [];
  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index] as JournalEntry;
    if (entry.restoredIndex !== undefined) index = entry.restoredIndex;
    else if (entry.author !== 'user') effective.unshift(entry);
  }
  return effective;
}

/** The net change of each path, deletions first. An output directory is one path. */
export function describeChanges(journal: Journal): ExcludedChange[] {
  const changes = new Map<string, ExcludedChange>();
  for (const [raw, entries] of journal) {
    const [first, last] = [entries[0], entries.at(-1)];
    if (!first || !last || (!first.before && !last.existsAfter)) continue;
    const directory = first.before?.outputDirectory;
    if (directory && last.existsAfter) continue;
    const path = readable(directory ? `${directory}/` : raw);
    const change = !first.before ? 'added' : last.existsAfter ? 'changed' : 'removed';
    changes.set(path, { path, change, isRestorable: first.isRestorable && changes.get(path)?.isRestorable !== false });
  }
  const getRank = ({ change, path }: ExcludedChange): number =>
    1000 * ['removed', 'changed', 'added'].indexOf(change) + path.split('/').length;
  return [...changes.values()].sort((a, b) => getRank(a) - getRank(b) || Number(a.path > b.path) - 0.5);
}
