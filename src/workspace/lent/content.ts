import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, readlinkSync, type Stats } from 'node:fs';
import type { Entry } from './walk.ts';

/** Larger files are streamed or handed to another thread. */
export const SMALL_FILE_BYTES: number = 1024 * 1024;
/** File times move in steps, no longer than this on the usual file systems. */
export const CLOCK_STEP_MS = 20;

/** Moves whenever a file is written, and cannot be set back. */
export function stampOf({ size, ino, ctimeMs }: Stats): string {
  return `${size}:${ino}:${Math.round(ctimeMs * 1000)}`;
}

/** Empty for a file so fresh that another write could still get the same time. */
export function settledStampOf(stats: Stats): string {
  const step = stats.ctimeMs % 1000 === 0 ? 2000 : CLOCK_STEP_MS;
  return Date.now() - stats.ctimeMs > step ? stampOf(stats) : '';
}

/** A file's SHA-256 as Python's RECORD files spell it, cut to 132 bits; or a link's target. */
export async function digestOf({ place, stats }: Entry): Promise<string> {
  if (stats.isSymbolicLink()) return `>${readlinkSync(place)}`;
  const hash = createHash('sha256');
  if (stats.size <= SMALL_FILE_BYTES) hash.update(readFileSync(place));
  else for await (const chunk of createReadStream(place, { highWaterMark: SMALL_FILE_BYTES })) hash.update(chunk);
  return hash.digest('base64url').slice(0, 22);
}
