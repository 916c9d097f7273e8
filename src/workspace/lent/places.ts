import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isInside, projectPath } from '../paths.ts';

/** The way from `folder` down to `path`, with forward slashes, or null if it lies outside. */
export function pathWithin(folder: string, path: string): string | null {
  return isInside(folder, path) ? projectPath(folder, path) : null;
}

export function isAtOrUnder(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** Where `path` ends up once every link is followed, or null if that is nowhere. */
export function realPlace(path: string): string | null {
  return existsSync(path) ? realpathSync.native(path) : null;
}

export function readText(root: string, path: string): string | null {
  const file = join(root, path);
  return existsSync(file) && statSync(file).isFile() ? readFileSync(file, 'utf8') : null;
}

/** The folders above a project path, nearest first, ending with `.`. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [folder] : [folder, ...foldersAbove(folder)];
}
