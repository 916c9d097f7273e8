import type { Change } from '../../workspace/object-store.ts';
import { planRestoration, type Restoration } from '../../workspace/restore.ts';
import type { Goal } from '../goal.ts';
import type { Authorship } from './history.ts';

export interface RewindPlan extends Restoration {
  /** The other files that will differ from the target, by changes that are the user's. */
  userPaths: string[];
}

/** The way back to `target` that keeps the user's changes in `authorship`, and those since the last event. */
export async function planRewind(goal: Goal, target: string, authorship: Authorship): Promise<RewindPlan> {
  const { snapshots } = goal;
  const { store } = snapshots;
  const plan = await planRestoration(snapshots, target, (current) => [
    ...authorship.userEdits,
    { from: goal.state.snapshot, to: current },
  ]);
  const committed = await findCommittedChanges(plan.changes, authorship);
  const to = await store.edit(
    plan.to,
    committed.map(({ raw, before }) => ({ raw, after: before })),
  );
  const [changes, retained] = await Promise.all([
    to === plan.to ? plan.changes : store.changes(plan.from, to),
    store.changes(target, to),
  ]);
  const retainedPaths = retained.map(({ path }) => path);
  const kept = new Set([...plan.kept, ...retainedPaths.filter((path) => authorship.contestedPaths.has(path))]);
  return { from: plan.from, to, changes, kept: [...kept], userPaths: retainedPaths.filter((path) => !kept.has(path)) };
}

/**
 * The `changes` to leave out, because the file's author is unknown and the user has committed it. A commit of all
 * the work shows nothing about who wrote it, so it only keeps files from being removed.
 */
async function findCommittedChanges(changes: Change[], authorship: Authorship): Promise<Change[]> {
  const unknown = changes.filter(({ path }) => authorship.getAuthor(path) === 'unknown');
  if (unknown.length === 0) return [];
  const objects = await authorship.readCommittedObjects();
  const isCommitted = ({ path, before }: Change): boolean => objects.has(path) && objects.get(path) === before?.object;
  const isAllCommitted = changes.every(isCommitted);
  return unknown.filter((change) => (change.after ? !isAllCommitted && isCommitted(change) : objects.has(change.path)));
}
