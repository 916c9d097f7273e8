import { existsSync, lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { joinRaw, onDisk, type RawPath, readable } from '../git.ts';
import { entriesOf, parseRawDiff } from '../object-store.ts';
import type { OwnGit } from '../own-git.ts';
import { rewriteHistory } from './rewrite-history.ts';
import {
  type Candidate,
  type CommitPolicy,
  GITLINK_MODE,
  type Omission,
  type Rejection,
  screenCandidates,
} from './screening.ts';
import { openSubmodule } from './submodules.ts';

/** Which working files to commit. Paths are relative to the repository's top. */
export interface FileSelection {
  policy: CommitPolicy;
  /** The commit to build on. */
  parent: string;
  /** The directory whose working files are taken. The rest is as staged. Default: the whole repository. */
  directory?: string;
  /** Files that go in even if they are ignored, unless they hold a secret. */
  forcedPaths?: string[];
  /** An index file to use in place of the repository's own. */
  index?: string;
}

export interface CommitPlan {
  /** `parent`, with its untrusted history screened. */
  history: Awaited<ReturnType<typeof rewriteHistory>>;
  /** Working files to stage, deleted ones included. */
  accepted: RawPath[];
  /** These stay as the parent has them. */
  rejections: Rejection[];
  /** Every file that the commit would hold. */
  files: Set<RawPath>;
  /** The commit of each submodule. */
  pins: Map<RawPath, string>;
}

export interface CommitResult {
  commit: string;
  omissions: Omission[];
  /** `commit` does not descend from the requested parent. */
  isRewritten: boolean;
}

/**
 * The only way in which goalseal commits a user's files. It returns a commit of them on top of `parent`, or `parent`
 * if nothing differs, and moves no ref. Nothing that the policy rejects is in it, even if it was staged, nor in the
 * commits between the trusted ones and `parent`, which are rewritten if need be. `git` runs at the repository's top.
 */
export async function commitFiles(git: OwnGit, request: FileSelection & { message: string }): Promise<CommitResult> {
  const env = { GIT_INDEX_FILE: request.index };
  const { history, accepted, rejections } = await planCommit(git, request);
  await git.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], { env, input: joinRaw(accepted) });
  await git.revertEntries(rejections, request.index);
  const [tree, parentTree] = await Promise.all([
    git.line(['write-tree'], { env }),
    git.line(['rev-parse', `${history.tip}^{tree}`]),
  ]);
  const created =
    tree !== parentTree && (await git.authoring(['commit-tree', '-p', history.tip, tree], { input: request.message }));
  return {
    commit: created ? created.stdout.toString().trim() : history.tip,
    omissions: toOmissions([...history.rejections, ...rejections]),
    isRewritten: history.tip !== request.parent,
  };
}

/** The part of `commitFiles` that needs no working files. */
export async function screenHistory(git: OwnGit, selection: FileSelection): Promise<CommitResult> {
  const { tip, rejections } = await rewriteHistory(git, includeForcedPaths(selection), selection.parent);
  return { commit: tip, omissions: toOmissions(rejections), isRewritten: tip !== selection.parent };
}

function toOmissions(rejections: Rejection[]): Omission[] {
  return [...new Map(rejections.map(({ path, cause, reason }) => [path, { path, cause, reason }])).values()];
}

/** What `commitFiles` would take and leave out. It stages nothing, so a rejected working file never becomes a git object. */
export async function planCommit(git: OwnGit, selection: FileSelection): Promise<CommitPlan> {
  const { directory = '', forcedPaths = [], index } = selection;
  const policy = includeForcedPaths(selection);
  const history = await rewriteHistory(git, policy, selection.parent);
  const base = history.tip;
  const env = { GIT_INDEX_FILE: index };
  const [baseListing, stagedDiff, modifiedPaths, untrackedForcedPaths] = await Promise.all([
    git.run(['ls-tree', '-r', '-z', base]),
    git.run(['diff-index', '--cached', '-z', '--no-renames', '--ignore-submodules=none', base, '--'], { env }),
    git.listChanged(directory, index),
    git.listUntracked(forcedPaths, index),
  ]);
  const baseEntries = entriesOf(baseListing.stdout);
  const workingPaths = new Set([...modifiedPaths, ...untrackedForcedPaths]);
  const versions = new Map<RawPath, Candidate['after'] | null>(
    parseRawDiff(stagedDiff.stdout).map(({ raw, after }) => [raw, after]),
  );
  for (const listed of workingPaths) {
    // git lists an untracked repository as a directory.
    const isNested = listed.endsWith('/');
    versions.set(
      listed.replace(/\/$/, ''),
      isNested ? { mode: GITLINK_MODE, object: '' } : await getWorkingVersion(git, listed),
    );
  }
  const candidates = [...versions].flatMap(([raw, after]) =>
    after ? { raw, after, before: baseEntries.get(raw) ?? null } : [],
  );
  const rejections = await screenCandidates(git, policy, candidates);
  for (const { raw } of rejections) versions.delete(raw);

  const [files, pins] = [new Set<RawPath>(), new Map<RawPath, string>()];
  for (const [raw, version] of new Map([...baseEntries, ...versions])) {
    if (typeof version === 'object' && version?.mode === GITLINK_MODE) pins.set(raw, version.object);
    else if (version) files.add(raw);
  }
  return { history, accepted: [...workingPaths].filter((raw) => versions.has(raw)), rejections, files, pins };
}

function includeForcedPaths({ policy, forcedPaths = [] }: FileSelection): CommitPolicy {
  return {
    ...policy,
    filterIgnored: (paths) => policy.filterIgnored(paths.filter((path) => !forcedPaths.includes(path))),
    isPinAllowed: async (path, commit) => commit !== '' && policy.isPinAllowed(path, commit),
  };
}

/** Null if git would record the path as deleted. */
async function getWorkingVersion(git: OwnGit, raw: RawPath): Promise<Candidate['after'] | null> {
  const file = onDisk(git.cwd, raw);
  // A file may have replaced a directory on the way to it.
  const stats = existsSync(file.subarray(0, file.lastIndexOf('/') + 1)) && lstatSync(file, { throwIfNoEntry: false });
  if (!stats) return null;
  if (stats.isSymbolicLink()) return () => readlinkSync(file, 'buffer');
  if (stats.isFile()) return () => readFileSync(file);
  const submodule = openSubmodule(join(git.cwd, readable(raw)), git.env);
  return submodule && { mode: GITLINK_MODE, object: await submodule.resolve('HEAD') };
}
