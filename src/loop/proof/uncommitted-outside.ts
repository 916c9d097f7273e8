import { existsSync, mkdtempSync, readdirSync, renameSync, rmdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { hasId, workingContent } from '../../workspace/checkout.ts';
import type { CommitPlan } from '../../workspace/commits/commit-files.ts';
import { GITLINK_MODE, type Omission } from '../../workspace/commits/screening.ts';
import { findSubmoduleCommit, openSubmodule } from '../../workspace/commits/submodules.ts';
import { readable } from '../../workspace/git.ts';
import { isCache } from '../../workspace/ignored.ts';
import { isDependencyFolder } from '../../workspace/lent/kinds.ts';
import { foldersAbove } from '../../workspace/lent/places.ts';
import { entriesOf } from '../../workspace/object-store.ts';
import { getStats } from '../../workspace/unique-files.ts';
import type { Checkout } from './commit-policy.ts';

// Snapshots hold only the project's directory, and a sealed copy sees the rest of the repository as it is.

/** A package beside the project has to be built in a worktree as in any new clone. */
const BUILD_OUTPUT = /(?:^|\/)(?:dist|build|lib|out|target)$/;

/** `path` is relative to the checkout's top. A tracked one has another version in the commit, so it cannot be hidden. */
export type OutsideOmission = Omission & { isTracked: boolean };

/** What a worktree holds outside the project's directory, and the commit of `plan` does not. */
export async function findUncommittedOutside(checkout: Checkout, plan: CommitPlan): Promise<OutsideOmission[]> {
  const { git, prefix, projectTop } = checkout;
  if (prefix === '') return [];
  if (projectTop === null) return findWorkerOmissions(checkout);
  const isOutside = (path: string): boolean => !path.startsWith(prefix) && !prefix.startsWith(`${path}/`);
  const isGenerated = (path: string): boolean =>
    [path, ...foldersAbove(path)].some(
      (each) => BUILD_OUTPUT.test(each) || isDependencyFolder(git.cwd, each) || isCache(git.cwd, each),
    );
  const ignored = await git.ignored();
  // git also lists a directory in which all files are ignored, and then lists those too.
  const entered = new Set(ignored.flatMap(foldersAbove));
  const omissions: OutsideOmission[] = [
    ...ignored.flatMap((path) =>
      entered.has(path) ? [] : ({ path, cause: 'ignored', reason: 'ignored', isTracked: false } as const),
    ),
    ...plan.rejections.map(({ path, cause, reason, before }) => ({ path, cause, reason, isTracked: before !== null })),
  ];
  for (const [raw, commit] of plan.pins) {
    const path = readable(raw);
    if (isOutside(path) && !(await isSubmoduleAsPinned(checkout, path, commit)))
      omissions.push({
        path,
        cause: 'repository',
        reason: 'a submodule that differs from its pinned commit',
        isTracked: true,
      });
  }
  return omissions.filter(({ path, cause }) => isOutside(path) && !(cause === 'ignored' && isGenerated(path)));
}

/** A fleet worker commits only the project's directory. What its set-up wrote elsewhere is an input. */
async function findWorkerOmissions({ git, changedOutsidePaths = [] }: Checkout): Promise<OutsideOmission[]> {
  const untrackedPaths = (await git.listUntracked(changedOutsidePaths)).map(readable);
  const reason = "outside the project's directory, which is all that a worker commits";
  return changedOutsidePaths.map((path) => ({
    path,
    cause: 'repository',
    reason,
    isTracked: !untrackedPaths.includes(path),
  }));
}

async function isSubmoduleAsPinned({ git, projectTop }: Checkout, path: string, commit: string): Promise<boolean> {
  const directory = join(git.cwd, path);
  if (!existsSync(directory) || readdirSync(directory).length === 0) return true;
  const repository = await findSubmoduleCommit({ top: git.cwd, projectTop, env: git.env }, path, commit);
  if (!repository) return false;
  const pinned = entriesOf((await repository.run(['ls-tree', '-r', '-z', '--full-tree', commit])).stdout);
  // Listing untracked files runs no filter. Without a repository of its own, nothing says which files belong there.
  const untracked = await openSubmodule(directory, git.env)?.line(['ls-files', '--others', '--exclude-standard']);
  return (
    untracked === '' &&
    [...pinned].every(([raw, { mode, object }]) => {
      const content = workingContent(directory, raw);
      return mode === GITLINK_MODE || mode === '120000' || (content !== null && hasId(content, object));
    })
  );
}

/** Moves the untracked `omissions` beside the worktree for the length of `work`. After a crash they are leftovers. */
export async function withoutPaths<Result>(
  top: string,
  omissions: OutsideOmission[],
  work: () => Promise<Result>,
): Promise<Result> {
  const paths = omissions.flatMap(({ path, isTracked }) => (isTracked ? [] : join(top, path)));
  if (paths.length === 0) return work();
  const directory = mkdtempSync(`${top}-hidden-`);
  const moved: [original: string, hidden: string][] = [];
  try {
    for (const path of paths) {
      if (!getStats(path)) continue;
      const hidden = join(directory, `${moved.length}-${basename(path)}`);
      renameSync(path, hidden);
      moved.push([path, hidden]);
    }
    return await work();
  } finally {
    // If a check has written the path anew, both versions are kept.
    for (const [path, hidden] of moved) if (!getStats(path)) renameSync(hidden, path);
    if (readdirSync(directory).length === 0) rmdirSync(directory);
  }
}
