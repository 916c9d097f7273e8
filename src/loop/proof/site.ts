import { join } from 'node:path';
import type { Site } from '../../checks/site.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { takeFreeFolder } from '../../process/folder-lock.ts';
import { copiesFolder, inheritCopy, retireCopies } from '../../workspace/spare-copy.ts';
import type { Goal } from '../goal.ts';
import type { Watcher } from '../happenings.ts';
import { tryPurgeStores } from './stored-secrets.ts';

/** The folder for a goal's copies, and the project that they are of. */
function copiesOf({ database, chain: { entry } }: Goal): [folder: string, project: string] {
  return [join(copiesFolder(database.home), entry.id), entry.project ?? entry.root];
}

export function siteOf(goal: Goal, contract: Contract, watch: Watcher, signal?: AbortSignal): Site {
  const { root, snapshots, database, slug } = goal;
  const env = { ...goal.env, GOALSEAL_GOAL: slug, GOALSEAL_PHASE: 'review' };
  const [copies, project] = copiesOf(goal);
  inheritCopy(copies, project);
  goal.recordSecrets();
  return { contract, root, home: database.home, copies, snapshots, env, signal, watch };
}

/** A goal that has ended has no more use for its kept copies of the project, or for its copies of secret files. */
export function discardCopies(goal: Goal): void {
  retireCopies(...copiesOf(goal), takeFreeFolder, tryPurgeStores(goal) ? goal.snapshots.store : null);
}

export function discardCopiesIfFinal(goal: Goal): void {
  if (isFinal(goal.state.standing)) discardCopies(goal);
}
