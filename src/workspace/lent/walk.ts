import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { cachesIn, isDependencyFolder } from './kinds.ts';
import { isAtOrUnder, pathWithin, realPlace } from './places.ts';

const LONGEST_STRETCH_MS = 20;
let lastPause = 0;

/** Synchronous calls are several times quicker on small files, so long jobs use them and pause here for timers. */
export function pauseIfDue(): Promise<void> | undefined {
  if (performance.now() - lastPause < LONGEST_STRETCH_MS) return undefined;
  lastPause = performance.now();
  return setImmediate();
}

/** A lent path, and the place on disk that holds its content. */
export interface Loan {
  path: string;
  place: string;
}

export interface Entry extends Loan {
  stats: Stats;
  /** What a folder holds, caches aside. */
  names: string[];
}

/** A lent link stands for its content, unless it leads to something that the copy has anyway. */
export function loansOf(root: string, lent: readonly string[]): Loan[] {
  const realRoot = realpathSync.native(root);
  const outermost = [...new Set(lent)].filter((path) => !lent.some((other) => path.startsWith(`${other}/`)));
  return outermost.map((path) => {
    const own = join(realRoot, path);
    const real = realPlace(own) ?? own;
    const inProject = pathWithin(realRoot, real);
    const isInCopy =
      inProject === null
        ? pathWithin(real, realRoot) !== null
        : !isDependencyFolder(root, path) || outermost.some((other) => isAtOrUnder(inProject, other));
    return { path, place: isInCopy ? own : real };
  });
}

/** The project path of a real place, counting what lent links stand for. Null if it is outside. */
export function projectPathOf(root: string, loans: readonly Loan[], place: string): string | null {
  for (const loan of loans) {
    const way = pathWithin(loan.place, place);
    if (way !== null) return posix.join(loan.path, way);
  }
  return pathWithin(realpathSync.native(root), place);
}

/** Visits every lent folder, file and link, parents first. */
export async function walk(
  root: string,
  lent: readonly string[],
  visit: (entry: Entry) => Promise<void> | undefined,
): Promise<void> {
  const caches = new Set(cachesIn(root, lent));
  const pending = loansOf(root, lent);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { path, place } = next;
    const stats = unlessOutOfReach(() => lstatSync(place));
    if (!stats || !(stats.isFile() || stats.isDirectory() || stats.isSymbolicLink())) continue;
    const listed = (stats.isDirectory() && unlessOutOfReach(() => readdirSync(place))) || [];
    const names = listed.filter(
      (name) => name !== '__pycache__' && !(name[0] === '.' && caches.has(`${path}/${name}`)),
    );
    for (const name of names) pending.push({ path: `${path}/${name}`, place: place + sep + name });
    const work = visit({ path, place, stats, names }) ?? pauseIfDue();
    if (work) await work.then(pauseIfDue, ignoreOutOfReach);
  }
}

// What has just vanished, or is closed to this user, is as absent to a check as it is here.
function ignoreOutOfReach(error: unknown): undefined {
  if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  return undefined;
}

function unlessOutOfReach<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    return ignoreOutOfReach(error);
  }
}
