import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Lends `work` an empty temporary folder, by its real path: a sandbox's rules follow no link. */
export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'goalseal-')));
  try {
    return await work(folder);
  } finally {
    discard(folder);
  }
}

/** Removes a folder that is of no more use, as far as that can be done. */
export function discard(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    throwUnlessHeld(error);
  }
}

/** Windows can't remove what a process works in or has open, such as a build daemon that a check left behind. */
export function throwUnlessHeld(error: unknown): void {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (process.platform !== 'win32' || !['EBUSY', 'EPERM', 'EACCES', 'ENOTEMPTY'].includes(code)) throw error;
}
