import { existsSync, lstatSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const DAY_MS = 86_400_000;
export const KEPT_MS = 7 * DAY_MS;
const LAST_SWEEP = '.swept';

export interface Freed {
  files: number;
  bytes: number;
}

/** Deletes the files of `folder` that were last written more than a week ago. */
export function expire(folder: string): Freed {
  const freed = { files: 0, bytes: 0 };
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
    if (name === LAST_SWEEP || !stats?.isFile() || Date.now() - stats.mtimeMs < KEPT_MS) continue;
    rmSync(join(folder, name), { force: true });
    freed.files++;
    freed.bytes += stats.size;
  }
  return freed;
}

/** Keeps a folder from growing for someone who never runs `gc`. */
export function expireDaily(folder: string): void {
  const marker = join(folder, LAST_SWEEP);
  if (Date.now() - (lstatSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0) < DAY_MS) return;
  writeFileSync(marker, '');
  expire(folder);
}
