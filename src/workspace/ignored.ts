import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isDependencyFolder } from './lent/kinds.ts';
import { foldersAbove } from './lent/places.ts';
import type { Change, ObjectStore } from './object-store.ts';
import { OwnGit } from './own-git.ts';

const MAX_STORED_FILES = 2000;
const MAX_STORED_BYTES = 20 * 1024 * 1024;

/** What tools make for their own speed. Supplying it could only bring back old results. */
const CACHE =
  /^(?:__pycache__|\.(?:pytest|mypy|ruff)_cache|\.(?:eslint|stylelint)cache|\.(?:cache|turbo|nx|gradle|nyc_output|hypothesis|coverage|DS_Store)|coverage|.*\.(?:pyc|tsbuildinfo|log))$/;

/** The ignored things that a check may need. Snapshots hold none of them. */
export interface IgnoredInputs {
  /** Small inputs such as .env, stored whole. */
  tree: string;
  /** Installed dependencies, and inputs too large to store. */
  lent: string[];
}

export function isCacheName(path: string): boolean {
  return CACHE.test(basename(path));
}

export function isCache(root: string, path: string): boolean {
  return isCacheName(path) || existsSync(join(root, path, 'CACHEDIR.TAG'));
}

export async function captureIgnored(store: ObjectStore, ignored: readonly string[]): Promise<IgnoredInputs> {
  const { root } = store;
  const [lent, files]: [string[], string[]] = [[], []];
  for (const path of ignored) {
    // uv marks a virtual environment as a cache too, so dependencies are looked for first.
    const small = isDependencyFolder(root, path) ? null : isCache(root, path) ? [] : smallContentsOf(root, path);
    if (small) files.push(...small);
    else lent.push(path);
  }
  return { tree: await store.capture(root, files), lent };
}

/**
 * The changes that a commit would leave out although snapshots hold them, since those know only the project's own
 * .gitignore files. git also heeds info/exclude, its user's rules, folders further up and marks in its index.
 */
export async function hiddenFromGit(root: string, env: NodeJS.ProcessEnv, changes: Change[]): Promise<Change[]> {
  if (changes.length === 0) return [];
  const own = new OwnGit(root, env);
  const list = async (...options: string[]): Promise<string[]> =>
    (await own.run(['ls-files', '-z', ...options], { accept: () => true })).stdout.toString().split('\0').slice(0, -1);
  const [tracked, ignored] = await Promise.all([list('-v'), list('-oi', '--directory', '--exclude-standard')]);
  // A folder that merely lies inside some repository, which may ignore it whole, is not going to be committed there.
  if (tracked.length === 0 && !existsSync(join(root, '.git'))) return [];
  const unwatched = tracked.flatMap((record) => (/^[Sa-z]/.test(record) ? record.slice(2) : []));
  const listed = [...ignored.map((path) => path.replace(/\/$/, '')), ...unwatched];
  // git also lists a folder in which only ignored files are left, and then lists those too. No rule hides that folder.
  const entered = new Set(listed.flatMap((path) => foldersAbove(path)));
  // On macOS git composes the accents of a name, and snapshots keep it as it is on disk.
  const hidden = new Set(listed.flatMap((path) => (entered.has(path) ? [] : path.normalize())));
  return changes.filter(({ path }) => [path, ...foldersAbove(path)].some((each) => hidden.has(each.normalize())));
}

/** The files at or under `path`, or null as soon as they prove too many or too large. */
export function smallContentsOf(root: string, path: string): string[] | null {
  const files: string[] = [];
  let bytes = 0;
  for (const pending = [path]; pending.length > 0; ) {
    const next = pending.pop() ?? '';
    const stats = lstatSync(join(root, next), { throwIfNoEntry: false });
    if (stats?.isDirectory()) {
      for (const name of readdirSync(join(root, next))) {
        if (name !== '.git' && name !== '__pycache__') pending.push(next ? `${next}/${name}` : name);
      }
    } else if (stats?.isFile() || stats?.isSymbolicLink()) {
      bytes += stats.size;
      if (files.push(next) > MAX_STORED_FILES || bytes > MAX_STORED_BYTES) return null;
    }
  }
  return files;
}
