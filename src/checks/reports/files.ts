import { readFileSync, type Stats, statSync } from 'node:fs';
import { MAX_REPORT_BYTES } from './report.ts';

/** Undefined for whatever can't be looked at: the check may have left anything at that path. */
export function look(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Undefined unless it is a regular file of a sane size. */
export function readBounded(path: string): string | undefined {
  const stats = look(path);
  return stats?.isFile() && stats.size <= MAX_REPORT_BYTES ? readFileSync(path, 'utf8') : undefined;
}
