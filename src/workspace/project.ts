import { type BigIntStats, existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { KillSwitch } from '../goal/machine/commands.ts';
import { isSlug } from '../goal/slug.ts';

const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod'];

export function goalFileName(slug: string): string {
  return `goals/${slug}/goal.yaml`;
}

/**
 * The nearest folder that has goals, looking no further than the repository's top.
 * Where there are none yet, the nearest package or repository, or else `cwd`.
 */
export function findRoot(cwd: string, hasHistory: (folder: string) => boolean): string {
  const start = realpathSync.native(cwd);
  const folders = [start];
  for (let folder = start; !isRepository(folder) && dirname(folder) !== folder; folders.push(folder)) {
    folder = dirname(folder);
  }
  return (
    folders.find((folder) => hasHistory(folder) || slugsOnDisk(folder).length > 0) ??
    folders.find((folder) => isRepository(folder) || MANIFESTS.some((name) => existsSync(join(folder, name)))) ??
    start
  );
}

// An empty .git folder is no repository: Codex's sandbox can leave one behind.
function isRepository(folder: string): boolean {
  const git = join(folder, '.git');
  return existsSync(join(git, 'HEAD')) || (existsSync(git) && statSync(git).isFile());
}

/** The folders in goals/, but for those that are `known`. Not all of them need hold a goal. */
export function namesInGoals(root: string, known?: ReadonlyMap<string, unknown>): string[] {
  const goals = join(root, 'goals');
  return existsSync(join(goals, '/')) ? readdirSync(goals).filter((name) => !known?.has(name) && isSlug(name)) : [];
}

export function hasGoalFile(root: string, slug: string): boolean {
  return existsSync(join(root, goalFileName(slug)));
}

function slugsOnDisk(root: string): string[] {
  return namesInGoals(root).filter((slug) => hasGoalFile(root, slug));
}

/** Names the folder itself rather than its path: a move keeps it, and a copy, clone or swap does not. */
export function folderIdentity(path: string): string | null {
  if (!existsSync(path)) return null;
  const folder = statSync(path, { bigint: true });
  // Without statx, Node gives the time of the last change for the birth. Its own file took too long to write for those to agree.
  const isFeigned = isBornAtLastChange(folder) && isBornAtLastChange(statSync(process.execPath, { bigint: true }));
  // Device numbers can change at a reboot, so they serve only where there is no birth time.
  return `${folder.ino}:${(!isFeigned && folder.birthtimeNs) || folder.dev}`;
}

function isBornAtLastChange({ birthtimeNs, ctimeNs }: BigIntStats): boolean {
  return birthtimeNs === ctimeNs;
}

export function readKillSwitch(root: string): KillSwitch {
  try {
    return lstatSync(join(root, 'goals', 'STOP'), { throwIfNoEntry: false }) ? 'thrown' : 'clear';
  } catch {
    return 'unreadable';
  }
}
