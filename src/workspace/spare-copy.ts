import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listParents, statPath } from './file-modes.ts';
import { gitSync, onDisk, splitRaw } from './git.ts';
import { INDEX, INHERITED_INDEX } from './kept-copy.ts';
import { keyOfPath, type ObjectStore } from './object-store.ts';
import { discard } from './scratch-folder.ts';

// Writing a large project out takes seconds, so a goal that ends leaves its copy to the project's next one.

const PREFIX = 'spare-';
/** The index of about a thousand files. */
const WORTH_KEEPING_BYTES = 100_000;
/** Marks a spare that holds no secret file. Those of format 1 do. */
const PURGED = 'purged';
const KEPT_MS = 7 * 86_400_000;

export function copiesFolder(home: string): string {
  return join(home, 'copies');
}

function spareBeside(copies: string, root: string): string {
  return join(dirname(copies), PREFIX + keyOfPath(root));
}

/** Gives a goal that has no copies yet the spare one of the project at `root`. */
export function inheritCopy(copies: string, root: string): void {
  if (!existsSync(copies)) move(spareBeside(copies, root), copies);
}

/**
 * Removes a goal's copies, but for the files of the first, which become the spare. Caches are not handed on, and
 * neither is what the vault of `purgedStore` holds. Without that store, no spare is left.
 */
export function retireCopies(
  copies: string,
  root: string,
  takeFree: (copies: string) => { folder: string },
  purgedStore: ObjectStore | null,
): void {
  const [first, draft] = [join(copies, '1'), join(copies, 'spare')];
  const isLarge = (statSync(join(first, INDEX), { throwIfNoEntry: false })?.size ?? 0) >= WORTH_KEEPING_BYTES;
  // A check that is still running would go on writing into the next goal's copy.
  if (isLarge && purgedStore && takeFree(copies).folder === first) {
    mkdirSync(join(draft, '1'), { recursive: true, mode: 0o700 });
    removeSecretFiles(first, purgedStore);
    writeFileSync(join(draft, PURGED), '');
    move(join(first, 'files'), join(draft, '1', 'files'));
    move(join(first, INDEX), join(draft, '1', INHERITED_INDEX));
    move(draft, spareBeside(copies, root));
  }
  discard(copies);
  expireSpares(dirname(copies));
}

/** Leaves only the files of the copy's index that are not in the vault. The next checkout writes the others again. */
function removeSecretFiles(copy: string, store: ObjectStore): void {
  const files = join(copy, 'files', basename(store.root));
  if (!existsSync(files)) return;
  const git = (...args: string[]): Buffer =>
    gitSync([`--git-dir=${store.folder}`, `--work-tree=${files}`, ...args], files, {
      env: { GIT_INDEX_FILE: join(copy, INDEX) },
    });
  git('clean', '-ffdxq');
  const records = store.vault.listRecords();
  for (const entry of splitRaw(git('ls-files', '-z', '--stage'))) {
    const raw = entry.slice(entry.indexOf('\t') + 1);
    // A check may have replaced a directory by a link into the project.
    const isReachable = (): boolean => listParents(raw).every((parent) => statPath(files, parent)?.isDirectory());
    if (records.has(entry.split(' ')[1] ?? '') && isReachable())
      rmSync(onDisk(files, raw), { force: true, recursive: true });
  }
}

export function expireSpares(folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const stats = name.startsWith(PREFIX) && statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && (Date.now() - stats.mtimeMs > KEPT_MS || !existsSync(join(folder, name, PURGED))))
      discard(join(folder, name));
  }
}

function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch {
    // There is none, or another goal came first. Either costs only time.
  }
}
