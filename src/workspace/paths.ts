import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';

/** Whether `path` is `folder` or lies in it. Both are absolute. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The way from `folder` to `path`, with forward slashes. */
export function projectPath(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

/** `path` as git holds it, with one character for each byte. */
export function toRaw(path: string): string {
  return Buffer.from(path).toString('latin1');
}

/** An absolute path with its links resolved, as far as it exists. */
export function realPathOf(path: string): string {
  try {
    if (existsSync(path)) return realpathSync.native(path);
  } catch {
    // It has just gone, or it leads to something with no path, as /dev/stdout does to a pipe.
  }
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}
