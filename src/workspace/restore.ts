import { existsSync, lstatSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../goal/refusal.ts';
import { onDisk, splitRaw } from './git.ts';
import { writeUnder } from './no-links.ts';
import type { Change, Entry, ObjectStore } from './object-store.ts';
import type { Snapshots } from './snapshots.ts';
import { writeEntries } from './write-entries.ts';

/** Names the restore that is under way, in the store's directory. */
const JOURNAL = 'pending-restore.json';

export interface Restoration {
  from: string;
  to: string;
  changes: Change[];
  /** Files that stay as a person left them, because their edit could not be told apart from the agent's. */
  kept: string[];
}

/** Works out the way back to `target` that keeps `edits`, a person's changes since then. It touches no file. */
export function planRestoration(
  snapshots: Snapshots,
  target: string,
  editsUpTo: (current: string) => { from: string; to: string }[],
): Promise<Restoration> {
  const { store } = snapshots;
  return snapshots.withCurrentIndex(async (index, from) => {
    const kept = new Set<string>();
    let tree = target;
    for (const edit of editsUpTo(from)) tree = await replay(store, edit, tree, kept);

    const uncaptured = await inTheWayOf(store, index, await store.changes(from, tree));
    for (const { path } of uncaptured) kept.add(path);
    const to = await store.edit(
      tree,
      uncaptured.map(({ raw }) => ({ raw, after: null })),
    );
    return { from, to, changes: await store.changes(from, to), kept: [...kept] };
  });
}

async function replay(
  store: ObjectStore,
  edit: { from: string; to: string },
  onto: string,
  kept: Set<string>,
): Promise<string> {
  const diverged = new Map((await store.changes(edit.from, onto)).map(({ raw, after }) => [raw, after]));
  const edits = await store.changes(edit.from, edit.to);
  for (const change of edits) {
    const ours = diverged.get(change.raw);
    if (ours === undefined || ours?.object === change.after?.object) continue;
    const merged = await mergeFile(store, ours, change.before, change.after);
    if (merged) change.after = merged;
    else kept.add(change.path);
  }
  return store.edit(onto, edits);
}

/** A three-way merge of ours, base and theirs. Null on a conflict. */
export async function mergeFile(
  store: ObjectStore,
  ...versions: [Entry | null, Entry | null, Entry | null]
): Promise<Entry | null> {
  const [ours, base, theirs] = versions;
  if (!ours || !base || !theirs || versions.some((entry) => !entry?.mode.startsWith('100'))) return null;
  const folder = mkdtempSync(join(store.folder, 'merge-'));
  try {
    const files = { ours, base, theirs };
    for (const [name, { object }] of Object.entries(files)) writeFileSync(join(folder, name), await store.read(object));
    const paths = Object.keys(files).map((name) => join(folder, name));
    const { code, stdout } = await store.git(['merge-file', '--stdout', ...paths], { accept: () => true });
    return code === 0 ? { mode: theirs.mode, object: await store.write(stdout) } : null;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Files to create whose place is taken by something that no snapshot holds. */
async function inTheWayOf(store: ObjectStore, index: string, changes: Change[]): Promise<Change[]> {
  const created = changes.filter(({ before }) => !before);
  if (created.length === 0) return [];
  const { stdout } = await store.git(['ls-files', '--others', '--directory', '-z'], { index });
  const others = splitRaw(stdout);
  const exists = (raw: string): boolean => !!lstatSync(onDisk(store.root, raw), { throwIfNoEntry: false });
  return created.filter(({ raw }) =>
    others.some((other) => {
      if (raw.startsWith(`${other}/`)) return true;
      return (`${other}/`.startsWith(`${raw}/`) || (other.endsWith('/') && raw.startsWith(other))) && exists(raw);
    }),
  );
}

/** `commit` is called once nothing can refuse any more, before the first file changes. */
export async function restore(
  snapshots: Snapshots,
  { from, to, changes }: Restoration,
  commit: () => void,
): Promise<void> {
  if ((await snapshots.take()) !== from)
    throw new Refusal('busy', 'Files changed since the preview was made.', 'Run the command again.');
  const { store } = snapshots;
  await writeEntries(store, changes, () => {
    writeUnder(store.folder, JOURNAL, JSON.stringify({ from, to }));
    commit();
  });
  rmSync(join(store.folder, JOURNAL), { force: true });
}

/**
 * Writes the remaining files of a restore that was interrupted, and keeps what has been edited since. `wasCommitted`
 * tells whether its `commit` had succeeded. Null if there is no such restore.
 */
export async function completeRestore(
  snapshots: Snapshots,
  wasCommitted: (pending: Pick<Restoration, 'from' | 'to'>) => boolean,
): Promise<Restoration | null> {
  const { store } = snapshots;
  const journalPath = join(store.folder, JOURNAL);
  const pending = existsSync(journalPath) ? JSON.parse(readFileSync(journalPath, 'utf8')) : null;
  if (!pending || !wasCommitted(pending)) return null;
  const current = await snapshots.take();
  const differing = new Set((await store.changes(current, pending.to)).map(({ raw }) => raw));
  const written = (await store.changes(pending.from, pending.to)).filter(({ raw }) => !differing.has(raw));
  const interrupted = await store.edit(pending.from, written);
  const remainder = await planRestoration(snapshots, pending.to, (now) => [{ from: interrupted, to: now }]);
  await writeEntries(store, remainder.changes);
  rmSync(journalPath, { force: true });
  return remainder;
}
