import type { Change, ObjectStore } from '../../workspace/object-store.ts';

/** goalseal's own output is often redirected into the project, and grows while the checks run. */
const LOG_FILE = /\.log$|(?:^|\/)nohup\.out$/;

/**
 * The paths that changed between the snapshots `from` and `to`, without log files. A path in `changedBefore` that
 * has only been appended to is a log under another name.
 */
export async function listConcurrentEdits(
  store: ObjectStore,
  { from, to }: { from: string; to: string },
  changedBefore: readonly string[],
): Promise<string[]> {
  const paths: string[] = [];
  for (const change of await store.changes(from, to)) {
    const isLogName = LOG_FILE.test(change.path) || changedBefore.includes(change.path);
    if (!(isLogName && (await isAppendedTo(store, change)))) paths.push(change.path);
  }
  return paths;
}

async function isAppendedTo(store: ObjectStore, { before, after }: Change): Promise<boolean> {
  if (!before || !after) return after !== null;
  const [oldContent, newContent] = await Promise.all([store.read(before.object), store.read(after.object)]);
  return newContent.subarray(0, oldContent.length).equals(oldContent);
}
