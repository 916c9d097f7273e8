import { type FSWatcher, watch } from 'node:fs';
import { join, posix } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { folderIdentity } from '../../workspace/project.ts';
import { isNoteName } from './paths.ts';
import type { Tree } from './tree.ts';

/** Well short of the number at which Linux drops events without a word. */
const MAX_EVENTS = 4000;
/** Some file systems, such as network shares, report no changes at all. */
const TRUSTED_MS = 10 * 60_000;

interface Watch {
  watchers: FSWatcher[];
  changed: Set<string>;
  events: number;
  until: number;
  identity: string | null;
}

const watches = new Map<string, Watch>();

/** For a tree too large to look over at each search. */
export function startWatching({ folder }: Tree): void {
  const until = Date.now() + TRUSTED_MS;
  watches.set(folder, { watchers: [], changed: new Set(), events: 0, until, identity: folderIdentity(folder) });
}

/** Has the system report changes in a folder, if its tree is being watched. */
export function watchFolder(tree: Tree, folder: string): void {
  const current = watches.get(tree.folder);
  const giveUp = (): void => stopWatching(tree);
  if (!current) return;
  try {
    const watcher = watch(join(tree.folder, folder), { persistent: false }, (_, name) => {
      // A watched folder that is itself moved or deleted is reported under its own name.
      if (name === null || name === posix.basename(folder || tree.top) || ++current.events > MAX_EVENTS) giveUp();
      else if (isNoteName(name)) current.changed.add(posix.join(folder, name));
    });
    current.watchers.push(watcher.on('error', giveUp));
  } catch {
    giveUp(); // The system has no more watches to give.
  }
}

export function stopWatching(tree: Tree): void {
  for (const watcher of watches.get(tree.folder)?.watchers ?? []) watcher.close();
  watches.delete(tree.folder);
}

/** Our own writes do not wait for the system's report, which on macOS comes late. */
export function noteChange(tree: Tree, path: string): void {
  watches.get(tree.folder)?.changed.add(path);
}

/** The paths that changed since the last call, or null if that is not known. */
export async function takeChanges(tree: Tree): Promise<string[] | null> {
  // Two turns of the event loop include a whole poll, which delivers the reports that are waiting.
  await nextTurn();
  await nextTurn();
  const current = watches.get(tree.folder);
  if (!current || Date.now() > current.until || current.identity !== folderIdentity(tree.folder)) return null;
  const changed = [...current.changed];
  current.changed.clear();
  current.events = 0;
  return changed;
}
