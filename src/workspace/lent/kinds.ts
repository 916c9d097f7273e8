import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';

const TOOL_CACHES = [
  '.cache',
  '.tmp',
  '.vite',
  '.vite-temp',
  '.vitest',
  '.experimental-vitest-cache',
  '.vitest-cache',
  '.astro',
  '.mf',
];

export const PYTHON_MANIFESTS: string[] = ['pyproject.toml', 'setup.py', 'setup.cfg'];

type Ecosystem = 'node' | 'python' | 'vendor';

export function ecosystemOf(root: string, path: string): Ecosystem | null {
  if (posix.basename(path) === 'node_modules') return 'node';
  if (existsSync(join(root, path, 'pyvenv.cfg'))) return 'python';
  return /(^|\/)vendor(\/bundle)?$/.test(path) ? 'vendor' : null;
}

/** Whether an ignored path is filled by a package manager. */
export function isDependencyFolder(root: string, path: string): boolean {
  return ecosystemOf(root, path) !== null;
}

/** Folders where tools keep compiled code, which a check could run in place of the source. */
export function cachesIn(root: string, lent: readonly string[]): string[] {
  return lent
    .filter((path) => ecosystemOf(root, path) === 'node' && existsSync(join(root, path, '/')))
    .flatMap((path) => TOOL_CACHES.map((name) => `${path}/${name}`))
    .filter((path) => lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory());
}
