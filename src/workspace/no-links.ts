import { randomUUID } from 'node:crypto';
import { chmodSync, lstatSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Refusal } from '../goal/refusal.ts';

/** Starts the name of a temporary file or directory whose content waits to be renamed. The writer's pid follows. */
export const STAGING_PREFIX = '.goalseal-staging-';

/** Whether the folder `path` exists under `root`. A link or a file anywhere on the way to it is refused. */
export function hasRealFolder(root: string, path: string): boolean {
  let folder = root;
  for (const step of path.split('/').filter((name) => name !== '.')) {
    folder = join(folder, step);
    const existing = lstatSync(folder, { throwIfNoEntry: false });
    if (!existing) return false;
    if (!existing.isDirectory()) {
      throw new Refusal(
        'bad_input',
        `${folder} is a link or a file, and goalseal writes only into real folders.`,
        'Move it away.',
      );
    }
  }
  return true;
}

export function makeRealFolder(root: string, path: string): void {
  if (!hasRealFolder(root, path)) mkdirSync(join(root, path), { recursive: true });
}

/** Replaces the file at `path` under `root` in one step, with the mode that it has, and never through a link. */
export function writeUnder(root: string, path: string, content: string | Uint8Array): void {
  makeRealFolder(root, posix.dirname(path));
  const draft = join(root, posix.dirname(path), `${STAGING_PREFIX}${process.pid}-${randomUUID()}`);
  const existing = lstatSync(join(root, path), { throwIfNoEntry: false });
  const mode = existing?.isFile() ? existing.mode : undefined;
  try {
    writeFileSync(draft, content, { flag: 'wx', mode });
    // The umask may have narrowed it.
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, join(root, path));
  } finally {
    rmSync(draft, { force: true });
  }
}
