import * as fs from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { onDisk, type RawPath } from './git.ts';
import { readText } from './lent/places.ts';
import { writeUnder } from './no-links.ts';
import { OwnGit } from './own-git.ts';
import { isInside, projectPath, realPathOf, toRaw } from './paths.ts';
import { findUniqueFiles, getStats } from './unique-files.ts';

/** What goalseal itself keeps beside a worktree. */
const STATE_SUFFIXES = ['-lent', '-lent-at', '-ignored', '-python'];
const UNREFERENCED_COMMITS = ['HEAD', '--not', '--branches', '--tags', '--remotes'];
/** Names in the leftovers directory, for what has no path in the worktree. */
const SAVED = { siblings: '.outside', modules: '.git-modules', commits: 'commits.bundle' };

interface RetiringWorktree {
  top: string;
  /** Its administrative directory in the repository, which holds its HEAD and the repositories of its submodules. */
  record: string | undefined;
  /** Runs at the top of the user's own checkout. */
  project: OwnGit;
  /** A commit that outlasts the worktree, or ''. */
  commit: string;
}

/** Copies out everything of which the worktree may hold the only copy. Returns the directory, if there was anything. */
export async function saveLeftovers({ top, record, project, commit }: RetiringWorktree): Promise<string | undefined> {
  const parent = dirname(top);
  const isDirectory = getStats(top)?.isDirectory();
  const paths = isDirectory ? await findUniqueFiles(top, project, commit) : [];
  const ownNames = [...STATE_SUFFIXES, ...(isDirectory ? [''] : [])].map((suffix) => toRaw(basename(top)) + suffix);
  const siblings = (fs.existsSync(parent) ? fs.readdirSync(parent, 'latin1') : []).filter(
    (name) => !ownNames.includes(name),
  );
  const modules = record && fs.existsSync(join(record, 'modules')) ? join(record, 'modules') : null;
  const git = record ? new OwnGit(project.cwd, project.env, [`--git-dir=${record}`]) : null;
  const hasCommits = await git?.line(['rev-list', '-1', '--ignore-missing', ...UNREFERENCED_COMMITS, '--']);
  if (paths.length + siblings.length === 0 && !modules && !hasCommits) return undefined;

  const target = createTarget(top, [...paths, ...Object.values(SAVED)]);
  for (const raw of paths) copyTree(top, target, raw);
  for (const raw of siblings) copyTree(parent, join(target, SAVED.siblings), raw);
  if (modules) await saveSubmoduleRepositories({ top, project, modules, target });
  if (hasCommits) await git?.run(['bundle', 'create', '-q', join(target, SAVED.commits), ...UNREFERENCED_COMMITS]);
  return getLeftoversDirectory(top);
}

/** Copies `paths` of the worktree at `top` to its leftovers. Returns that directory, unless `paths` is empty. */
export function copyToLeftovers(top: string, paths: RawPath[]): string | undefined {
  if (paths.length === 0) return undefined;
  const target = createTarget(top, paths);
  for (const raw of paths) copyTree(top, target, raw);
  return getLeftoversDirectory(top);
}

function getLeftoversDirectory(top: string): string {
  return `${dirname(top)}-leftovers`;
}

/** The leftovers directory, or a numbered one inside it if `paths` would overwrite what an earlier worktree left. */
function createTarget(top: string, paths: RawPath[]): string {
  const directory = getLeftoversDirectory(top);
  const topNames = new Set(paths.map((raw) => raw.split('/')[0] ?? ''));
  let target = directory;
  if ([...topNames].some((name) => getStats(onDisk(directory, name)))) {
    for (let number = 2; getStats(target); number++) target = join(directory, `worktree-${number}`);
  }
  fs.mkdirSync(target, { recursive: true, mode: 0o700 });
  return target;
}

/** The source stays whole, so a crash or a full disk loses nothing. It follows no link. */
function copyTree(sourceRoot: string, targetRoot: string, raw: RawPath): void {
  const [source, target] = [onDisk(sourceRoot, raw), onDisk(targetRoot, raw)];
  const stats = getStats(source);
  fs.mkdirSync(stats?.isDirectory() ? target : target.subarray(0, target.lastIndexOf('/')), { recursive: true });
  if (stats?.isDirectory()) {
    for (const name of fs.readdirSync(source, 'latin1')) copyTree(sourceRoot, targetRoot, `${raw}/${name}`);
  } else if (stats?.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(source, 'buffer'), target);
  else if (stats?.isFile()) linkOrCopy(source, target);
}

function linkOrCopy(source: Buffer, target: Buffer): void {
  try {
    fs.linkSync(source, target);
  } catch {
    // Another file system, or one with no hard links.
    fs.copyFileSync(source, target, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
  }
}

/** git keeps a worktree's submodule repositories in its record. Each saved submodule is pointed at the saved copy. */
async function saveSubmoduleRepositories(request: {
  top: string;
  project: OwnGit;
  modules: string;
  target: string;
}): Promise<void> {
  const { top, project, modules, target } = request;
  const savedModules = join(target, SAVED.modules);
  for (const raw of fs.readdirSync(modules, 'latin1')) copyTree(modules, savedModules, raw);
  for (const repository of listRepositories(savedModules)) {
    const config = ['config', '--file', join(repository, 'config'), 'core.worktree'];
    const original = join(realPathOf(modules), relative(savedModules, repository));
    const checkout = resolve(original, await project.line(config, { accept: () => true }));
    const savedCheckout = join(target, relative(top, checkout));
    const isSaved =
      isInside(top, checkout) &&
      isInside(realPathOf(target), realPathOf(savedCheckout)) &&
      readText(savedCheckout, '.git') !== null;
    // Unset, git can still read the repository, though its checkout is gone.
    await project.succeeds(
      isSaved ? [...config, relative(repository, savedCheckout)] : config.toSpliced(1, 0, '--unset'),
    );
    if (isSaved) writeUnder(savedCheckout, '.git', `gitdir: ${projectPath(savedCheckout, repository)}\n`);
  }
}

/** A submodule's name may hold slashes, and its own submodules are under its `modules`. */
function listRepositories(directory: string): string[] {
  if (!getStats(directory)?.isDirectory()) return [];
  if (getStats(join(directory, 'HEAD'))?.isFile()) return [directory, ...listRepositories(join(directory, 'modules'))];
  return fs.readdirSync(directory).flatMap((name) => listRepositories(join(directory, name)));
}
