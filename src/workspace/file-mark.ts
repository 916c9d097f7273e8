import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { FileMark } from '../goal/horizon/record.ts';

/** `list` reads tracked files, so one past this size is known by its size and time. */
const MOST_BYTES_READ = 4 * 1024 * 1024;

export function markOf(root: string, path: string): FileMark {
  try {
    const stats = statSync(join(root, path));
    if (!stats.isFile()) return null;
    const content = stats.size > MOST_BYTES_READ ? `${stats.size} ${stats.mtimeMs}` : readFileSync(join(root, path));
    return { digest: createHash('sha256').update(content).digest('hex'), bytes: stats.size };
  } catch {
    return null; // What can't be read is as good as gone.
  }
}
