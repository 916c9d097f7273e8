import { hash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { onDisk, type RawPath, readable } from './git.ts';
import { matcherFor } from './globs.ts';
import { OWN_FILES } from './goal-folder.ts';
import { type Change, entriesOf, type ObjectStore } from './object-store.ts';
import type { Repository } from './repository.ts';

const SUBMODULE = '160000';
const INSTALLED = /(^|\/)(node_modules|\.venv)(\/|$)/;
const isOwnFile = matcherFor(OWN_FILES.map((pattern) => pattern.slice(1)));

function withLineEndings(content: Buffer, newline: string): Buffer {
  return content.includes(0) ? content : Buffer.from(content.toString('latin1').replace(/\r?\n/g, newline), 'latin1');
}

/** Whether `id` is git's name for this content, with the line endings of any checkout. */
export function hasId(content: Buffer, id: string | undefined): boolean {
  return [content, withLineEndings(content, '\n'), withLineEndings(content, '\r\n')].some(
    (form) => hash('sha1', Buffer.concat([Buffer.from(`blob ${form.length}\0`), form])) === id,
  );
}

export function workingContent(root: string, raw: RawPath): Buffer | null {
  const path = onDisk(root, raw);
  try {
    return lstatSync(path).isFile() ? readFileSync(path) : null;
  } catch {
    return null;
  }
}

/** Committed content as this working tree would hold it. git's own filters are not run: the branch chooses those. */
export function asCheckedOut(committed: Buffer, working: Buffer | null): Buffer {
  if (!working) return committed;
  const lfsDigest = committed.toString('latin1', 0, 200).match(/^version \S*git-lfs\S*\noid sha256:(\w+)/)?.[1];
  if (lfsDigest && lfsDigest === hash('sha256', working)) return working;
  return working.includes('\r\n') && !committed.includes('\r') ? withLineEndings(committed, '\r\n') : committed;
}

/**
 * A commit as a snapshot, given `left`, that of the working tree. Submodules stay as they are checked out;
 * `moved` has those that the commit pins elsewhere than HEAD does. `planted` has the files that HEAD has since
 * committed among the installed dependencies, where no snapshot can put them back.
 */
export async function snapshotOfCommit(
  store: ObjectStore,
  repository: Repository,
  commit: string,
  left: string,
): Promise<{ tree: string; moved: string[]; planted: string[] }> {
  const [wanted, head] = await Promise.all([repository.entriesAt(commit), repository.entriesAt('HEAD')]);
  const present = entriesOf((await store.git(['ls-tree', '-r', '-z', left])).stdout);
  const submodules = [...wanted].flatMap(([raw, { mode }]) => (mode === SUBMODULE ? raw : []));
  const isTaken = (raw: RawPath): boolean =>
    !isOwnFile(raw) && !submodules.some((folder) => `${raw}/`.startsWith(`${folder}/`));

  const edits: Pick<Change, 'raw' | 'after'>[] = [...present.keys()]
    .filter((raw) => !wanted.has(raw) && isTaken(raw))
    .map((raw) => ({ raw, after: null }));
  const differing = [...wanted].filter(([raw, { object }]) => present.get(raw)?.object !== object && isTaken(raw));
  const contents = await repository.contentsOf(differing.map(([, { object }]) => object));
  for (const [at, [raw, { mode }]] of differing.entries()) {
    const working = present.has(raw) ? workingContent(store.root, raw) : null;
    const content = asCheckedOut(contents[at] as Buffer, working);
    if (!working?.equals(content)) edits.push({ raw, after: { mode, object: await store.write(content) } });
  }
  const moved = submodules.filter((raw) => head.get(raw)?.object !== wanted.get(raw)?.object).map(readable);
  const planted = [...head].flatMap(([raw, { object }]) =>
    INSTALLED.test(raw) && wanted.get(raw)?.object !== object ? readable(raw) : [],
  );
  return { tree: await store.edit(left, edits), moved, planted };
}
