import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { copyFile, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CLOCK_STEP_MS, SMALL_FILE_BYTES, settledStampOf, stampOf } from './content.ts';
import { isDependencyFolder } from './kinds.ts';
import { readText } from './places.ts';
import { Relocation } from './relocation.ts';
import { type Entry, walk } from './walk.ts';

const STATE_FILE = 'mirror.json';
/** Where installers write absolute paths. */
const NAMES_PLACES =
  /\/(\.bin|bin|Scripts)\/[^/]+$|\.(pth|egg-link)$|\/(__editable__|_editable_)[^/]*\.py$|\/(pyvenv\.cfg|direct_url\.json|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/;

interface State {
  places: string;
  lent: readonly string[];
  /** For each file, its stamp in the project and its stamp in the copy. */
  stamps: string[];
}

/** Makes the lent paths in `copy` equal to those in `root`. Files are copied, since writes go through a hard link. */
export async function mirror(root: string, copy: string, lent: readonly string[], stateFolder: string): Promise<void> {
  const places = JSON.stringify([root, copy]);
  const last: State = JSON.parse(readText(stateFolder, STATE_FILE) ?? '{"lent":[]}');
  const known = new Set(last.places === places ? last.stamps : []);
  const relocation = new Relocation(root, copy, lent);
  const stamps: string[] = [];
  let hasCopied = false;

  const replaceFile = async (entry: Entry, target: string, present: fs.Stats | undefined): Promise<void> => {
    const stamp = settledStampOf(entry.stats);
    if (present) await remove(target);
    await writeCopy(entry, target, relocation);
    stamps.push(`${stamp} ${stampOf(fs.lstatSync(target))}`);
    hasCopied = true;
  };

  for (const path of lent) await makeParents(copy, path);
  for (const path of last.lent.filter((path) => !lent.includes(path))) {
    if (fs.existsSync(join(root, path)) && !isDependencyFolder(copy, path)) continue;
    const parent = dirname(join(fs.realpathSync.native(copy), path));
    if (fs.existsSync(parent) && fs.realpathSync.native(parent) === parent) await remove(join(copy, path));
  }
  await walk(root, lent, (entry) => {
    const target = `${copy}/${entry.path}`;
    const present = fs.lstatSync(target, { throwIfNoEntry: false });
    if (entry.stats.isDirectory()) return syncFolder(target, present, entry.names);
    const stamp = present && `${stampOf(entry.stats)} ${stampOf(present)}`;
    if (!stamp || !known.has(stamp)) return replaceFile(entry, target, present);
    stamps.push(stamp);
    return undefined;
  });

  if (!hasCopied && String(last.lent) === String(lent)) return;
  const file = join(stateFolder, STATE_FILE);
  fs.mkdirSync(stateFolder, { recursive: true });
  fs.writeFileSync(`${file}.draft`, JSON.stringify({ places, lent, stamps } satisfies State), { flush: true });
  fs.renameSync(`${file}.draft`, file);
  // From here on, any write by a check moves a stamp.
  await setTimeout(CLOCK_STEP_MS);
}

function remove(target: string): Promise<void> {
  return rm(target, { recursive: true, force: true });
}

async function makeParents(copy: string, path: string): Promise<void> {
  fs.mkdirSync(copy, { recursive: true });
  let folder = copy;
  for (const step of path.split('/').slice(0, -1)) {
    folder = join(folder, step);
    await syncFolder(folder, fs.lstatSync(folder, { throwIfNoEntry: false }));
  }
}

/** Leaves a real folder at `target`, holding nothing but `names` if those are given. */
async function syncFolder(target: string, present: fs.Stats | undefined, names?: string[]): Promise<void> {
  if (!present?.isDirectory()) {
    if (present) await remove(target);
    fs.mkdirSync(target);
  } else if (names) {
    if ((present.mode & 0o700) !== 0o700) fs.chmodSync(target, present.mode | 0o700);
    const wanted = new Set(names);
    for (const name of fs.readdirSync(target)) if (!wanted.has(name)) await remove(join(target, name));
  }
}

async function writeCopy(entry: Entry, target: string, relocation: Relocation): Promise<void> {
  const { path, place, stats } = entry;
  if (stats.isSymbolicLink()) {
    const destination = relocation.linkTarget(entry);
    // Junctions need no privilege on Windows, but must be absolute.
    const isJunction = process.platform === 'win32' && fs.existsSync(place) && fs.statSync(place).isDirectory();
    if (isJunction) return fs.symlinkSync(resolve(dirname(target), destination), target, 'junction');
    return fs.symlinkSync(destination, target);
  }
  if (stats.size > SMALL_FILE_BYTES) return copyFile(place, target, fs.constants.COPYFILE_FICLONE);
  const bytes = NAMES_PLACES.test(path) ? fs.readFileSync(place) : null;
  if (!bytes || bytes.includes(0) || !isUtf8(bytes))
    return fs.copyFileSync(place, target, fs.constants.COPYFILE_FICLONE);
  fs.writeFileSync(target, relocation.script(bytes.toString()), { mode: stats.mode });
}
