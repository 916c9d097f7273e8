import type { Change, ObjectStore } from '../../workspace/object-store.ts';

/**
 * Events name snapshots by hash, and one that held a withheld file was pushed as another tree. A git replace ref makes
 * the store read that tree under the snapshot's id. `setupChanges` are the secrets that this worker's set-up wrote into
 * tracked files, which take the place of the other worker's.
 */
export async function aliasSnapshots(
  store: ObjectStore,
  substitutes: ReadonlyMap<string, string>,
  setupChanges: readonly Change[] = [],
): Promise<void> {
  const commands: string[] = [];
  for (const [snapshot, substitute] of substitutes) {
    const files = setupChanges.length > 0 ? store.filesIn(substitute) : null;
    const unedited = setupChanges.filter(({ path, before }) => files?.get(path) === before?.object);
    const tree = await store.edit(substitute, unedited);
    // With the same set-up output, that is the snapshot itself.
    commands.push(tree === snapshot ? `delete refs/replace/${snapshot}` : `update refs/replace/${snapshot} ${tree}`);
  }
  if (commands.length > 0) await store.git(['update-ref', '--stdin'], { input: `${commands.join('\n')}\n` });
}
