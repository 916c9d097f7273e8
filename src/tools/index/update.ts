import type { ToolContext } from '../tool.ts';
import { CodeIndex } from './code-index.ts';
import type { StaleFile } from './describe.ts';
import type { RawJson } from './entry.ts';
import { filesOf, type Listing } from './files.ts';
import { pathsLastSeen, readLines, writeLines } from './stored.ts';

export interface IndexUpdate {
  index: CodeIndex;
  files: Listing;
  /** Files that were read, because they are new or may have changed. */
  read: number;
  dropped: number;
}

/** The index as the files now stand. It is built if there is none. */
export async function openIndex(context: ToolContext): Promise<CodeIndex> {
  return (await updateIndex(context)).index;
}

export async function updateIndex(context: ToolContext, { afresh = false } = {}): Promise<IndexUpdate> {
  const { root } = context;
  const listing = filesOf(context, pathsLastSeen(root));
  // The index is read while git lists the files.
  const [files, stored] = await Promise.all([listing, Promise.resolve().then(() => (afresh ? null : readLines(root)))]);

  const stale: StaleFile[] = [];
  let known = 0;
  files.forEach(({ size, stamp }, path) => {
    const earlier = stored?.get(path);
    if (earlier) known++;
    if (!stamp || !earlier?.includes(`,"stamp":"${stamp}"`)) stale.push({ path, size, stamp, earlier });
  });
  if (stored?.size === known && stale.length === 0) return { index: new CodeIndex(stored), files, read: 0, dropped: 0 };

  const fresh = new Map(stale.length > 0 ? await (await import('./threads.ts')).describeAll(root, stale) : []);
  const outdated = new Set(stale.map(({ path }) => path));
  const lines = new Map<string, RawJson>();
  for (const path of [...files.keys()].sort()) {
    const line = (outdated.has(path) ? fresh : stored)?.get(path);
    if (line) lines.set(path, line);
  }
  const dropped = [...(stored?.keys() ?? [])].filter((path) => !lines.has(path)).length;
  if (!stored || fresh.size + dropped > 0) writeLines(root, lines);
  return { index: new CodeIndex(lines), files, read: fresh.size, dropped };
}
