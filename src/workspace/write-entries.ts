import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { messageOf, Refusal } from '../goal/refusal.ts';
import { applyExecutableBit, findNonDirectoryParent, listParents, statPath } from './file-modes.ts';
import { onDisk, type RawPath, readable } from './git.ts';
import { ModeTable } from './mode-table.ts';
import { STAGING_PREFIX } from './no-links.ts';
import type { Entry, ObjectStore } from './object-store.ts';
import { discard } from './scratch-folder.ts';

/** A path to write, or with a null `after` to remove. A `Change` is one. */
export interface EntryWrite {
  raw: RawPath;
  after: Entry | null;
  /** Permission bits, such as 0o600. By default a file gets those that the user gave it. */
  permissions?: number;
  /** Creates the file at `path`, for content that is not in the store. */
  stage?(path: string): void;
}

/**
 * Writes entries of `store` into its project, and never through a symbolic link. All content is staged first, so a
 * full disk changes nothing; each file is then replaced by one rename, so a crash leaves it old or new, and the same
 * call completes the work. `beforeFirstChange` runs between the two steps.
 */
export async function writeEntries(
  store: ObjectStore,
  writes: readonly EntryWrite[],
  beforeFirstChange: () => void = () => {},
): Promise<void> {
  const { root } = store;
  const removals = new Set(writes.flatMap(({ raw, after }) => (after ? [] : raw)));
  const files = writes.filter(({ after }) => after);
  for (const { raw } of files) refuseIfObstructed(root, raw, removals);
  removeAbandonedStaging(root);
  const modes = new ModeTable(store);
  modes.recordUserModes(writes.map(({ raw }) => raw));
  const staging = files.length > 0 ? fs.mkdtempSync(join(root, `${STAGING_PREFIX}${process.pid}-`)) : '';
  try {
    if (staging) await stageFiles(store, files, staging, modes);
    beforeFirstChange();
    const neededDirectories = new Set(files.flatMap(({ raw }) => listParents(raw)));
    for (const raw of removals) changePath(root, raw, () => removeFile(root, raw, neededDirectories));
    for (const [index, { raw }] of files.entries()) {
      for (const parent of listParents(raw)) {
        if (!statPath(root, parent))
          changePath(root, parent, () => makeDirectory(root, parent, modes.getDirectoryMode(parent)));
      }
      changePath(root, raw, () => moveIntoProject(join(staging, String(index)), root, raw));
    }
  } finally {
    if (staging) discard(staging);
  }
}

function refuseIfObstructed(root: string, raw: RawPath, removals: ReadonlySet<RawPath>): void {
  const parent = findNonDirectoryParent(root, raw);
  const obstacles = parent ? [parent] : statPath(root, raw)?.isDirectory() ? listFiles(root, raw) : [];
  const obstacle = obstacles.find((path) => !removals.has(path) && statPath(root, path));
  if (obstacle === undefined) return;
  const message = `${readable(raw)} can't be written while ${readable(obstacle)} exists. No file was changed.`;
  throw new Refusal('bad_input', message, `Move ${readable(obstacle)} away, and try again.`);
}

function listFiles(root: string, directory: RawPath): RawPath[] {
  return fs.readdirSync(onDisk(root, directory), 'latin1').flatMap((name) => {
    const raw = `${directory}/${name}`;
    return statPath(root, raw)?.isDirectory() ? listFiles(root, raw) : raw;
  });
}

function removeAbandonedStaging(root: string): void {
  for (const name of fs.readdirSync(root)) {
    const pid = name.startsWith(STAGING_PREFIX) && Number.parseInt(name.slice(STAGING_PREFIX.length), 10);
    if (pid && !isRunning(pid)) discard(join(root, name));
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

/** Each file is named by its index in `files`. `staging` has mode 0700, so no other user can read a private one. */
async function stageFiles(
  store: ObjectStore,
  files: readonly EntryWrite[],
  staging: string,
  modes: ModeTable,
): Promise<void> {
  // What a crash leaves here must not be committed.
  fs.writeFileSync(join(staging, '.gitignore'), '*\n');
  const refuse = (cause: string): Refusal =>
    new Refusal(
      'unavailable',
      `Files could not be written into ${store.root}, and none was changed: ${cause}`,
      'Check that the directory is writable and its disk has free space, and try again.',
    );
  await store.withIndex(async (index) => {
    await store.setEntries(
      index,
      files.flatMap(({ after, stage }, position) => (stage ? [] : { raw: String(position), after })),
    );
    await store.git(['checkout-index', '--all', `--prefix=${basename(staging)}/`], { index, refuse });
  });
  try {
    for (const [index, { stage }] of files.entries()) stage?.(join(staging, String(index)));
  } catch (error) {
    throw error instanceof Refusal ? error : refuse(messageOf(error));
  }
  if (process.platform === 'win32') return;
  for (const [index, { raw, after, permissions }] of files.entries()) {
    if (!after?.mode.startsWith('100')) continue;
    const path = join(staging, String(index));
    const stats = findNonDirectoryParent(store.root, raw) ? undefined : statPath(store.root, raw);
    if (stats?.isFile()) copyOwner(stats, path);
    const isExecutable = after.mode === '100755';
    fs.chmodSync(path, applyExecutableBit(permissions ?? modes.getFileMode(raw, isExecutable), isExecutable));
  }
}

function makeDirectory(root: string, raw: RawPath, mode: number): void {
  fs.mkdirSync(onDisk(root, raw), { mode });
  // The umask may have narrowed it.
  if (process.platform !== 'win32') fs.chmodSync(onDisk(root, raw), mode);
}

function copyOwner({ uid, gid }: fs.Stats, path: string): void {
  try {
    fs.chownSync(path, uid, gid);
  } catch {
    // Only root may give a file away.
  }
}

/** Runs `change` on the directory entry `raw`, also where its directory has been made read-only. */
function changePath(root: string, raw: RawPath, change: () => void): void {
  const parent = listParents(raw).at(-1) ?? '.';
  const stats = statPath(root, parent);
  const isReadOnly = stats?.isDirectory() && (stats.mode & 0o200) === 0 && !findNonDirectoryParent(root, raw);
  try {
    if (stats && isReadOnly) fs.chmodSync(onDisk(root, parent), stats.mode | 0o200);
    change();
  } catch (error) {
    const message = `${readable(raw)} could not be written: ${messageOf(error)}`;
    throw new Refusal('unavailable', message, 'Fix that, and run the command again to write the remaining files.');
  } finally {
    if (stats && isReadOnly && statPath(root, parent)) fs.chmodSync(onDisk(root, parent), stats.mode);
  }
}

/** As git does, it also removes the directories that become empty. */
function removeFile(root: string, raw: RawPath, neededDirectories: ReadonlySet<RawPath>): void {
  if (findNonDirectoryParent(root, raw) || statPath(root, raw)?.isDirectory()) return;
  if (statPath(root, raw)) fs.unlinkSync(onDisk(root, raw));
  for (const parent of listParents(raw).reverse()) {
    if (neededDirectories.has(parent)) return;
    try {
      fs.rmdirSync(onDisk(root, parent));
    } catch {
      return; // It is not empty.
    }
  }
}

function moveIntoProject(staged: string, root: string, raw: RawPath): void {
  const target = onDisk(root, raw);
  if (statPath(root, raw)?.isDirectory() && listFiles(root, raw).length === 0) fs.rmSync(target, { recursive: true });
  try {
    fs.renameSync(staged, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    // The target's directory is a mount point, so the file is staged again on that file system.
    const sibling = onDisk(root, `${listParents(raw).at(-1) ?? '.'}/${STAGING_PREFIX}file`);
    try {
      fs.rmSync(sibling, { force: true });
      if (fs.lstatSync(staged).isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(staged, 'buffer'), sibling);
      else fs.copyFileSync(staged, sibling, fs.constants.COPYFILE_EXCL);
      fs.renameSync(sibling, target);
    } finally {
      fs.rmSync(sibling, { force: true });
    }
  }
}
