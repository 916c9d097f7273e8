import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SHIM_TARGET, scriptText, shapeOf } from '../launchers.ts';
import type { Loan } from '../walk.ts';
import { destinationOf, packageFolderOf, readPackage } from './packages.ts';

export interface Launcher {
  /** Empty for a link. */
  shape: string;
  /** The installed package that it starts, or else the file. */
  leadsTo: string;
}

export function describeLauncher(root: string, loans: readonly Loan[], path: string): Launcher {
  const shape = lstatSync(join(root, path)).isSymbolicLink() ? '' : shapeOf(scriptText(root, path));
  const target = launchedBy(root, loans, path) ?? '';
  const folder = packageFolderOf(target);
  return { shape, leadsTo: folder ? `${readPackage(root, folder).name}:${target.slice(folder.length)}` : target };
}

/** The project path of the file that a launcher in .bin starts. */
export function launchedBy(root: string, loans: readonly Loan[], path: string): string | null {
  if (lstatSync(join(root, path)).isSymbolicLink()) return destinationOf(root, loans, path);
  const target = [...scriptText(root, path).matchAll(SHIM_TARGET)].at(-1)?.[1];
  return target ? destinationOf(root, loans, join(dirname(path), target.replaceAll('\\', '/'))) : null;
}
