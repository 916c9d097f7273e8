import { chmodSync } from 'node:fs';
import { listParents, PERMISSION_BITS, statPath } from '../file-modes.ts';
import { onDisk, type RawPath, readable } from '../git.ts';
import type { FileChange } from '../object-store.ts';
import { type EntryWrite, writeEntries } from '../write-entries.ts';
import type { FileVersion, JournalEntry } from './journal.ts';
import type { Position } from './record-changes.ts';
import type { ExcludedFileTracker } from './tracker.ts';

export interface ExcludedRestoration {
  /** `index` is that of the journal entry which holds `version`. A null `version` removes the file. */
  steps: { raw: RawPath; index: number; version: FileVersion | null }[];
  files: (FileChange & { author: 'agent' | 'unknown' })[];
  /** Left as they are, because the user has changed them since. */
  kept: string[];
  /** Changed or deleted, with no backup. */
  lost: string[];
}

/** Works out how to take back the changes to excluded files from the first entry that `isSince`. It changes no project file. */
export function planExcludedRestoration(
  tracker: ExcludedFileTracker,
  isSince: (entry: JournalEntry) => boolean,
  now: Position,
): ExcludedRestoration {
  tracker.scan({ author: 'user', ...now });
  const { backups, snapshots } = tracker;
  const { root } = snapshots.store;
  const currentVersions = new Map(tracker.manifest.read().files);
  const plan: ExcludedRestoration = { steps: [], files: [], kept: [], lost: [] };
  for (const [raw, entries] of tracker.journal.read()) {
    const index = entries.findIndex((entry) => isSince(entry) && entry.author !== 'user');
    const [version, current] = [entries[index]?.before, currentVersions.get(raw)];
    if (version === undefined || (!version && !current)) continue;
    if (findOriginalIndex(entries, entries.length) === findOriginalIndex(entries, index)) continue;
    // Output that has been built again is newer than its backup.
    if (version?.outputDirectory && statPath(root, version.outputDirectory)) continue;
    const path = readable(raw);
    const later = entries.slice(index).filter(({ author }) => author !== 'rewind');
    const isUsers = current && later.some(({ author, verdict }) => author === 'user' || verdict === 'contested');
    if (version && !backups.canRestore(version)) plan.lost.push(path);
    // Without a backup of the current file, the rewind could not be undone.
    else if (isUsers || (current ? !backups.canRestore(current) : isObstructed(root, raw))) plan.kept.push(path);
    else {
      plan.steps.push({ raw, index, version });
      const author = later.every(({ verdict }) => verdict === 'agent') ? 'agent' : 'unknown';
      plan.files.push({ path, change: !version ? 'removed' : current ? 'changed' : 'added', author });
    }
  }
  return plan;
}

/** The index of the first entry before which the file was as it was before `entries[index]`. A rewind repeats a version. */
function findOriginalIndex(entries: JournalEntry[], index: number): number {
  const restoredIndex = entries[index - 1]?.restoredIndex;
  return restoredIndex === undefined ? index : findOriginalIndex(entries, restoredIndex);
}

/** When excluded files alone were last rewound. 0 if they never were. */
export function findLastStandaloneRewind({ journal }: ExcludedFileTracker): number {
  const entries = journal.read().flatMap(([, each]) => each);
  return entries.reduce((latest, { standaloneAt = 0 }) => Math.max(latest, standaloneAt), 0);
}

function isObstructed(root: string, raw: RawPath): boolean {
  return !!statPath(root, raw) || listParents(raw).some((parent) => statPath(root, parent)?.isDirectory() === false);
}

/** `now` must be the position of the event that records the rewind, so that `--undo` finds these changes. */
export async function restoreExcluded(
  tracker: ExcludedFileTracker,
  { steps }: ExcludedRestoration,
  now: Position,
): Promise<void> {
  if (steps.length === 0) return;
  const { store } = tracker.snapshots;
  // The files may have been edited while the preview was shown.
  const countEntries = (): Map<RawPath, number> =>
    new Map(tracker.journal.read().map(([raw, { length }]) => [raw, length]));
  const previewed = countEntries();
  tracker.scan({ author: 'user', ...now });
  const current = countEntries();
  const unchangedSteps = steps.filter(({ raw }) => previewed.get(raw) === current.get(raw));

  const parents = new Set(unchangedSteps.flatMap(({ raw }) => listParents(raw)));
  const missingDirectories = tracker.manifest
    .read()
    .directoryModes.filter(([raw]) => parents.has(raw) && !statPath(store.root, raw));
  await writeEntries(
    store,
    unchangedSteps.map(({ raw, version }) => createWrite(tracker, raw, version)),
  );
  for (const [raw, mode] of missingDirectories.reverse()) {
    if (statPath(store.root, raw)) chmodSync(onDisk(store.root, raw), mode);
  }
  const restoredIndexes = new Map(unchangedSteps.map(({ raw, index }) => [raw, index]));
  tracker.scan({ author: 'rewind', restoredIndexes, ...now });
}

function createWrite({ backups }: ExcludedFileTracker, raw: RawPath, version: FileVersion | null): EntryWrite {
  if (!version) return { raw, after: null };
  const mode = version.linkTarget ? '120000' : version.mode & 0o100 ? '100755' : '100644';
  const stage = (path: string): void => backups.extract(version, path);
  return { raw, after: { mode, object: '' }, permissions: version.mode & PERMISSION_BITS, stage };
}
