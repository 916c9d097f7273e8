import { posix } from 'node:path';
import type { Goal } from '../../loop/goal.ts';
import type { Checkout } from '../../loop/proof/commit-policy.ts';

/**
 * Whether the user has accepted a protected file as a merge has it: it is as on their own branch, or they approved it
 * for one of the merged goals. Paths are relative to the project.
 */
export async function findAcceptedChanges(
  goals: readonly Goal[],
  { git, prefix }: Checkout,
  userHead: string,
): Promise<(path: string) => boolean> {
  const changed = new Set(
    await git.records(['diff-tree', '-r', '-z', '--name-only', '--no-renames', userHead, 'HEAD']),
  );
  const approved = new Set(goals.flatMap(({ chain }) => chain.since(0, 'signed').flatMap(({ adopted }) => adopted)));
  return (path) => approved.has(path) || !changed.has(posix.join(prefix, path));
}
