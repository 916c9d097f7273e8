import { existsSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { guardOptions } from '../../guard/refuse.ts';
import { withoutOverlaps } from '../../guard/rules.ts';
import { worktreesFolder } from '../../ledger/home.ts';
import { findRefusableSecrets } from '../../ledger/redaction.ts';
import type { GoalEntry } from '../../ledger/registry.ts';
import type { FileSelection } from '../../workspace/commits/commit-files.ts';
import { createEnvPasswordFinder } from '../../workspace/commits/env-passwords.ts';
import type { SecretFinder } from '../../workspace/commits/file-secrets.ts';
import {
  combineFilters,
  createPathFilter,
  createSignedRuleFilter,
  type IgnoreFilter,
} from '../../workspace/commits/ignore-rules.ts';
import type { CommitPolicy } from '../../workspace/commits/screening.ts';
import { findSubmoduleCommit } from '../../workspace/commits/submodules.ts';
import { openExclusionRules } from '../../workspace/excluded/rules.ts';
import { readable } from '../../workspace/git.ts';
import { sharedFilesOf } from '../../workspace/goal-folder.ts';
import { readText } from '../../workspace/lent/places.ts';
import type { OwnGit } from '../../workspace/own-git.ts';
import { type Origin, Worktree } from '../../workspace/worktree.ts';
import type { Goal } from '../goal.ts';

/** A worktree or a worker's clone, whose files are to be committed. */
export interface Checkout extends Pick<CommitPolicy, 'trustedCommits'> {
  /** Runs at the checkout's top. */
  git: OwnGit;
  /** The path from the top to the project. */
  prefix: string;
  /** The top of the user's own checkout. Null on a fleet worker. */
  projectTop: string | null;
  /** Ignored paths that were copied from there. */
  lentPaths: string[];
  parent: string;
  /** On a fleet worker: the files outside the project that have changed since its set-up. */
  changedOutsidePaths?: string[];
}

/** One that has been made stays where it is, even if the project is renamed or GOALSEAL_WORKTREES changes. */
export function locateWorktree(origin: Origin, { slug, id, branch }: GoalEntry, env: NodeJS.ProcessEnv): Worktree {
  if (branch?.top) return new Worktree(origin, dirname(branch.top), basename(branch.top));
  return new Worktree(origin, join(worktreesFolder(env), `${slug}-${id.slice(0, 8)}`));
}

export async function describeCheckout(
  { chain }: Goal,
  worktree: Worktree,
  git = worktree.gitIn(worktree.top),
): Promise<Checkout> {
  const { name, runBase } = chain.entry.branch ?? {};
  const { origin } = worktree;
  const [tip, projectHead] = await Promise.all([git.resolve(`refs/heads/${name}`), origin.git.resolve('HEAD')]);
  const parent = tip || (await git.resolve('HEAD'));
  const trustedCommits: Checkout['trustedCommits'] = [runBase || tip || projectHead, projectHead];
  return {
    git,
    prefix: origin.prefix,
    projectTop: origin.top,
    lentPaths: worktree.listLentPaths(),
    parent,
    trustedCommits,
  };
}

/** `roots` are the projects whose environment files count. */
export function createSecretFinder(env: NodeJS.ProcessEnv, roots: readonly string[]): SecretFinder {
  if (!guardOptions(env).guard) return () => [];
  const finders = [...new Set(roots)].map(createEnvPasswordFinder);
  return (text) => withoutOverlaps([...findRefusableSecrets(text, env), ...finders.flatMap((find) => find(text))]);
}

/** What may be committed from a checkout that holds the work of `goals`. */
export function createCommitPolicy(goals: readonly Goal[], checkout: Checkout): CommitPolicy {
  const { git, prefix, projectTop, lentPaths, trustedCommits } = checkout;
  const readOuterFile = async (file: string): Promise<string | null> =>
    projectTop === null
      ? git.line(['cat-file', 'blob', `${trustedCommits[0]}:${file}`], { accept: () => true })
      : readText(projectTop, file);
  const signedFilters = goals.flatMap((goal) => [
    createUncapturedFilter(goal, prefix),
    createGoalRuleFilter(goal, { top: git.cwd, prefix }, readOuterFile),
  ]);
  const checkouts = { top: git.cwd, projectTop, env: git.env };
  return {
    trustedCommits,
    filterIgnored: combineFilters([createPathFilter(lentPaths), ...signedFilters]),
    isPinAllowed: async (path, commit) => (await findSubmoduleCommit(checkouts, path, commit)) !== null,
    findSecrets: createSecretFinder(
      git.env,
      goals.map(({ chain, root }) => chain.entry.project ?? root),
    ),
  };
}

/** The goal's own files go in even if ignored, and so does a new file that a `file` criterion asks for. */
export function selectGoalFiles(goal: Goal, checkout: Checkout): FileSelection {
  const { prefix, projectTop, parent } = checkout;
  const uncapturedPaths = listUncapturedPaths(goal, prefix);
  const isInput = (path: string): boolean =>
    projectTop === null ? uncapturedPaths.some((other) => path.startsWith(other)) : existsSync(join(projectTop, path));
  const deliverables = goal.contract.criteria.flatMap(({ file }) => (file ? posix.join(prefix, file) : []));
  return {
    parent,
    policy: createCommitPolicy([goal], checkout),
    // A worker that takes a goal over gets only the project's directory back.
    directory: projectTop === null ? prefix : '',
    forcedPaths: [
      ...sharedFilesOf(goal.slug).map((path) => prefix + path),
      ...deliverables.filter((path) => !isInput(path)),
    ],
  };
}

/** For the user's own files. One that they had staged by force at signing is in the signed snapshot, and not ignored. */
export function createInitialIgnoreFilter(goal: Goal, { top, prefix }: Origin): IgnoreFilter {
  const filterByRules = createGoalRuleFilter(goal, { top, prefix }, async () => null);
  const filterUnsigned: IgnoreFilter = async (paths) => {
    const ignored = await filterByRules(paths);
    const signedFiles = ignored.length > 0 ? goal.snapshots.store.filesIn(goal.signature.snapshot) : null;
    return ignored.filter((path) => !signedFiles?.has(path.slice(prefix.length)));
  };
  return combineFilters([createUncapturedFilter(goal, prefix), filterUnsigned]);
}

function listUncapturedPaths(goal: Goal, prefix: string): string[] {
  const { pinned } = openExclusionRules(goal.snapshots.store).read();
  return [...goal.document<string[]>(goal.signature.uncaptured), ...pinned].map((raw) => prefix + readable(raw));
}

function createUncapturedFilter(goal: Goal, prefix: string): IgnoreFilter {
  return createPathFilter(listUncapturedPaths(goal, prefix));
}

/** Snapshots hold only the project's directory, so `readOuterFile` supplies the ignore files elsewhere. */
function createGoalRuleFilter(
  { snapshots: { store }, signature }: Goal,
  { top, prefix }: Pick<Origin, 'top' | 'prefix'>,
  readOuterFile: (file: string) => Promise<string | null>,
): IgnoreFilter {
  let signedFiles: Map<string, string> | undefined;
  return createSignedRuleFilter(top, async (file) => {
    if (!file.startsWith(prefix)) return readOuterFile(file);
    signedFiles ??= store.filesIn(signature.snapshot);
    const object = signedFiles.get(file.slice(prefix.length));
    return object ? (await store.read(object)).toString() : null;
  });
}
