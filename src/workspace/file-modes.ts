import { lstatSync, type Stats } from 'node:fs';
import { onDisk, type RawPath } from './git.ts';

export const PERMISSION_BITS = 0o777;

/** `undefined` also if a parent of `raw` is not a directory, or can't be searched. */
export function statPath(root: string, raw: RawPath): Stats | undefined {
  try {
    return lstatSync(onDisk(root, raw), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The parent directories of `raw`, outermost first. */
export function listParents(raw: RawPath): RawPath[] {
  return [...raw.matchAll(/\//g)].map(({ index }) => raw.slice(0, index));
}

/** The outermost parent of `raw` that is missing, a file or a symbolic link. */
export function findNonDirectoryParent(root: string, raw: RawPath): RawPath | undefined {
  return listParents(raw).find((parent) => !statPath(root, parent)?.isDirectory());
}

/** Makes `mode` agree with git's executable bit. Only those who may read the file gain the right to execute it. */
export function applyExecutableBit(mode: number, isExecutable: boolean): number {
  if (isExecutable === ((mode & 0o100) !== 0)) return mode;
  return isExecutable ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}
