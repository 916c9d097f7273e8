import { hash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { watchedFiles } from './host-files.ts';

/** Digests of the configuration files, by name. They are read directly, because projects often have git ignore them. */
export function readHostConfig(root: string, env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(
    watchedFiles(root, env)
      .map(([name, path]) => [name, contentAt(path)] as const)
      .filter(([, content]) => content.length > 0)
      .map(([name, content]) => [name, hash('sha256', content, 'base64url').slice(0, 22)]),
  );
}

/** An extension may be a directory. Its other files are data, which it may change itself. */
const EXTENSION_CODE = /\.[cm]?[jt]s$|^package\.json$/;

/** A folder counts by its names, by the files directly in it, and by the code directly in its subfolders. */
function contentAt(path: string, depth = 0): string {
  if (!existsSync(path)) return '';
  const stats = statSync(path);
  if (stats.isFile()) return readFileSync(path, 'latin1');
  const names =
    stats.isDirectory() && depth < 2
      ? readdirSync(path)
          .filter((name) => depth === 0 || EXTENSION_CODE.test(name))
          .sort()
      : [];
  return names.map((name) => `${name}\0${contentAt(join(path, name), depth + 1)}\0`).join('');
}

export function changedHostConfig(before: Record<string, string>, after: Record<string, string>): string[] {
  return Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
}
