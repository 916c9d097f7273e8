import { constants, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { onDisk, type RawPath, readable, splitRaw } from './git.ts';
import { matcherFor } from './globs.ts';
import { OWN_FILES, TOOL_FOLDERS } from './goal-folder.ts';
import { digestOf } from './lent/content.ts';
import { cachesIn, ecosystemOf } from './lent/kinds.ts';
import { pauseIfDue } from './lent/walk.ts';
import { OwnGit } from './own-git.ts';
import { inScratchFolder } from './scratch-folder.ts';

/** Only names that a tool reserves. Anything else, be it `coverage/` or a `.log`, may be what the user asked for. */
const TOOL_CACHE =
  /(?:^|\/)(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.DS_Store|target\/(?:[^/]+\/)?(?:debug|release)\/(?:deps|build|incremental|\.fingerprint))$/;
/** A package manager writes these as it finishes an installation. */
const INSTALL_RECORD =
  /\/(?:\.package-lock\.json|\.modules\.yaml|\.pnpm-workspace-state[^/]*|\.yarn-integrity|\.yarn-state\.yml|[^/]+\.dist-info\/RECORD)$/;
const isLedgerView = matcherFor([
  ...OWN_FILES.map((pattern) => `**${pattern}`),
  `!**/${TOOL_FOLDERS.memory}`,
  '!**/goals/*/goal.yaml',
]);

/** Undefined if there is nothing at `path`. Any other error is thrown, so that what cannot be read is not deleted. */
export function getStats(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/**
 * The paths under the worktree `top` whose content is neither in `commit` nor at the same path in the user's checkout,
 * where `project` runs. It goes by content, so no ignore rule, index flag or file time hides one.
 */
export async function findUniqueFiles(top: string, project: OwnGit, commit: string): Promise<RawPath[]> {
  const committedFiles = commit ? await listUnmodifiedFiles(top, project, commit) : new Set<RawPath>();
  const lentAt = getStats(`${top}-lent-at`)?.mtimeMs ?? 0;

  const isInProject = async (raw: RawPath, stats: Stats): Promise<boolean> => {
    const path = readable(raw);
    const [place, projectPlace] = [join(top, path), join(project.cwd, path)];
    const projectStats = getStats(projectPlace);
    if (!projectStats || projectStats.size !== stats.size || (projectStats.mode ^ stats.mode) & constants.S_IFMT)
      return false;
    // A link in the project may lead to this very file.
    if (projectStats.ino === stats.ino && projectStats.dev === stats.dev) return false;
    const entry = { path, names: [] };
    return (
      (await digestOf({ ...entry, place, stats })) ===
      (await digestOf({ ...entry, place: projectPlace, stats: projectStats }))
    );
  };

  // An installation can be repeated. An edit after it cannot.
  const findEditedDependencies = async (directory: RawPath): Promise<RawPath[]> => {
    const caches = cachesIn(top, [readable(directory)]).map((path) => `${path}/`);
    const files = (await listFiles(top, directory)).filter(
      ([raw]) => !caches.some((cache) => readable(raw).startsWith(cache)),
    );
    const installedAt = files.reduce(
      (latest, [raw, { mtimeMs }]) => (mtimeMs > latest && INSTALL_RECORD.test(raw) ? mtimeMs : latest),
      lentAt,
    );
    const edited: RawPath[] = [];
    for (const [raw, stats] of files) {
      const isNewer = stats.ctimeMs >= installedAt && !INSTALL_RECORD.test(raw) && !committedFiles.has(raw);
      if (isNewer && !(await isInProject(raw, stats))) edited.push(raw);
    }
    return edited;
  };

  const findUnder = async (raw: RawPath): Promise<RawPath[]> => {
    if (raw === '.git' && getStats(join(top, raw))?.isFile()) return [];
    if (committedFiles.has(raw) || TOOL_CACHE.test(raw) || isLedgerView(raw)) return [];
    await pauseIfDue();
    const stats = getStats(onDisk(top, raw));
    if (stats?.isFile() || stats?.isSymbolicLink()) return (await isInProject(raw, stats)) ? [] : [raw];
    if (!stats?.isDirectory()) return [];
    if (raw && ['node', 'python'].includes(ecosystemOf(top, readable(raw)) ?? '')) return findEditedDependencies(raw);
    const names = readdirSync(onDisk(top, raw), 'latin1');
    const found: RawPath[][] = [];
    for (const name of names) found.push(await findUnder(posix.join(raw, name)));
    const paths = found.flat();
    // Part of a repository is of no use.
    return raw && names.includes('.git') && paths.length > 0 ? [raw] : paths;
  };
  return findUnder('');
}

async function listFiles(top: string, directory: RawPath): Promise<[RawPath, Stats][]> {
  const files: [RawPath, Stats][] = [];
  for (const pending = [directory]; pending.length > 0; await pauseIfDue()) {
    const raw = pending.pop() ?? '';
    const stats = TOOL_CACHE.test(raw) ? undefined : getStats(onDisk(top, raw));
    if (stats?.isDirectory())
      for (const name of readdirSync(onDisk(top, raw), 'latin1')) pending.push(`${raw}/${name}`);
    else if (stats?.isFile() || stats?.isSymbolicLink()) files.push([raw, stats]);
  }
  return files;
}

/** A new index has no cached times or flags, so git compares every file's content. */
function listUnmodifiedFiles(top: string, project: OwnGit, commit: string): Promise<Set<RawPath>> {
  return inScratchFolder(async (directory) => {
    const gitDirectory = await project.line(['rev-parse', '--absolute-git-dir']);
    const git = new OwnGit(top, project.env, [
      `--git-dir=${gitDirectory}`,
      `--work-tree=${top}`,
      '-c',
      'core.ignoreStat=false',
    ]);
    const env = { GIT_INDEX_FILE: join(directory, 'index') };
    await git.run(['read-tree', '--no-sparse-checkout', commit], { env });
    const list = async (option: string): Promise<RawPath[]> =>
      splitRaw((await git.run(['ls-files', '-z', option], { env })).stdout);
    const [entries, modified] = await Promise.all([list('--stage'), list('--modified')]);
    const files = new Set(
      entries.flatMap((entry) => (entry.startsWith('160000') ? [] : entry.slice(entry.indexOf('\t') + 1))),
    );
    for (const raw of modified) files.delete(raw);
    return files;
  });
}
