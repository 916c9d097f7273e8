import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError, messageOf, Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { listSnapshotIds } from '../../ledger/snapshot-ids.ts';
import { projectKey } from '../../tools/storage.ts';
import { STORE_PREFIX } from '../../tools/undo/history.ts';
import { isInOutputDirectory } from '../../workspace/excluded/walk.ts';
import { gitSync } from '../../workspace/git.ts';
import { keyOfPath, ObjectStore } from '../../workspace/object-store.ts';
import { hasSecretName } from '../../workspace/secret-files.ts';
import { type PurgePolicy, purgeSecrets } from '../../workspace/vault/purge.ts';
import type { Goal } from '../goal.ts';
import { openTracker } from './excluded-files.ts';
import { sealOf } from './stored-seal.ts';

/** One command may try the purge several times. */
const warnedGoalIds = new Set<string>();

/** For a goal that has ended: leaves no plaintext of a secret file or an ignored input in its own store. */
export function purgeGoalStore(goal: Goal): void {
  openTracker(goal).retire();
  purgeSecrets(goal.snapshots.store, () => getPolicy(goal));
}

/** Also purges the stores that the goal shares with its project. False if that failed, and is left to `gc`. */
export function tryPurgeStores(goal: Goal): boolean {
  const { chain, database, root } = goal;
  // A fleet worker has yet to push these objects, and then deletes its whole state directory.
  if (chain.latest('signed')?.actor.channel === 'fleet') return false;
  const roots = [...new Set([root, chain.entry.project ?? root])];
  const names = roots.flatMap((each) => [`project-${keyOfPath(each)}`, STORE_PREFIX + projectKey(each)]);
  try {
    purgeGoalStore(goal);
    for (const directory of names.map((name) => join(database.home, 'snapshots', name)).filter(existsSync))
      purgeSecrets(new ObjectStore(directory, root));
    return true;
  } catch (error) {
    // A full disk must not turn a goal that has ended into a failure.
    if (!(error instanceof Refusal || isSystemError(error))) throw error;
    warnOfFailedPurge(goal, error);
    return false;
  }
}

/** A process warning reaches stderr from every interface, and needs no disk space. */
function warnOfFailedPurge({ chain, database, slug }: Goal, error: unknown): void {
  if (warnedGoalIds.has(chain.entry.id)) return;
  warnedGoalIds.add(chain.entry.id);
  const cause = oneLine(messageOf(error), 300);
  process.emitWarning(
    `Copies of the secret files of ${slug} may remain unencrypted in ${database.home}: ${cause}\nFix that, and run \`goalseal gc\`.`,
    { code: 'GOALSEAL_PURGE_FAILED' },
  );
}

/** What no snapshot holds is an ignored input. One that is a secret file, and is still in the project, is deleted. */
function getPolicy(goal: Goal): PurgePolicy {
  const { store } = goal.snapshots;
  const snapshotIds = listSnapshotObjects(goal);
  const inputs = goal.state.signature ? [...store.filesIn(sealOf(goal).ignored.tree)] : [];
  const outputIds = new Set(inputs.flatMap(([path, id]) => (isInOutputDirectory(path) ? id : [])));
  const project = goal.chain.entry.project ?? goal.root;
  const referenced = inputs.filter(
    ([path, id]) => hasSecretName(path) && !snapshotIds.has(id) && store.vault.addReference(id, project, path),
  );
  return {
    isPrivate: (id) => !snapshotIds.has(id) && !outputIds.has(id),
    referencedIds: new Set(referenced.map(([, id]) => id)),
  };
}

function listSnapshotObjects({ chain, snapshots }: Goal): Set<string> {
  const events = chain.before(Number.MAX_SAFE_INTEGER, -1);
  const trees = new Set(events.flatMap((event) => listSnapshotIds(JSON.stringify(event))));
  const options = ['--objects', '--no-object-names', '--ignore-missing', '--missing=print', '--stdin'];
  const input = [...trees].map((tree) => `${tree}\n`).join('');
  return new Set(
    String(gitSync(['--git-dir=.', 'rev-list', ...options], snapshots.store.folder, { input })).match(/\w+/g),
  );
}
