import { copyFileSync, existsSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { EnclosingRepository } from './enclosing-repository.ts';
import { foldersAbove, readText, realPlace } from './lent/places.ts';

/**
 * Surrounds a relocated copy of a project with links to the rest of its repository, so that `../` resolves as it does
 * in place. `copiedPaths` are copied instead: Node resolves links, and their own relative imports must reach the copy.
 */
export function linkRepository({ top, prefix }: EnclosingRepository, copy: string, copiedPaths: string[]): void {
  const copyTop = join(copy, prefix.replace(/[^/]+/g, '..'));
  const packageName = readText(copy, 'package.json')?.match(/"name"\s*:\s*"((?:@[\w.-]+\/)?\w[\w.-]*)"/)?.[1];
  const selfLinks = foldersAbove(prefix)
    .flatMap((directory) => (packageName ? posix.join(directory, 'node_modules', packageName) : []))
    .filter((path) => realPlace(join(top, path)) === join(top, prefix));
  const expanded = new Set([prefix, ...copiedPaths, ...selfLinks].flatMap(foldersAbove));
  const copied = new Set(copiedPaths);

  const linkDirectory = (directory: string): void => {
    const listPaths = (base: string): string[] =>
      readdirSync(join(base, directory)).map((name) => posix.join(directory, name));
    mkdirSync(join(copyTop, directory), { recursive: true });
    for (const path of listPaths(copyTop)) {
      const holdsCopy = `${prefix}/`.startsWith(`${path}/`) && lstatSync(join(copyTop, path)).isDirectory();
      if (!holdsCopy) rmSync(join(copyTop, path), { recursive: true, force: true });
    }
    for (const path of listPaths(top)) {
      const [source, target] = [selfLinks.includes(path) ? copy : join(top, path), join(copyTop, path)];
      if (path === prefix || path === '.git' || !existsSync(source)) continue;
      const stats = statSync(source);
      if (expanded.has(path) && stats.isDirectory()) linkDirectory(path);
      else if (stats.isFile() && (copied.has(path) || process.platform === 'win32')) copyFileSync(source, target);
      else symlinkSync(source, target, 'junction');
    }
  };
  linkDirectory('.');
}
