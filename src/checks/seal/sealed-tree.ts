import { delimiter, dirname, join, posix, resolve } from 'node:path';
import { programOf } from '../../workspace/lent/launchers.ts';
import type { Change, Entry, ObjectStore } from '../../workspace/object-store.ts';
import { isInside } from '../../workspace/paths.ts';
import { withParts } from '../protection/protection.ts';
import type { Site } from '../site.ts';
import type { SealedCheck } from './seal.ts';

/** Configuration is always put back. Tests are put back too, or put back with added ones kept, or left alone. */
export type TestHandling = 'as_signed' | 'added_kept' | 'as_left';

export interface SealedTree {
  tree: string;
  /** The paths that differ from what the agent left. */
  restored: string[];
}

/** The files of `left`, with what the check rests on as it was in `signed`. */
export async function sealedTree(
  site: Site,
  check: SealedCheck,
  { signed, left }: { signed: string; left: string },
  tests: TestHandling,
): Promise<SealedTree> {
  const { store } = site.snapshots;
  const changes = await store.changes(signed, left);
  const newPackages = newWorkspaces(check, changes);
  const sealedEntry = async (change: Change): Promise<Entry | null> => {
    const { path, before, after } = change;
    // A file beside the held-out ones could be loaded in their place.
    if (check.holdout && path.startsWith('holdout/')) return before;
    if (!before && newPackages.some((folder) => path.startsWith(folder)) && /\.([cm]?[jt]sx?|json|snap)$/.test(path))
      return (await leadsOutside(store, change)) ? null : after;
    const role = check.roleOf(path);
    if (role === 'mixed')
      return splice(store, check, path, { parts: before, rest: after }, tests === 'as_left' ? 'config' : 'all');
    const isKept = role === null || (role === 'test' && (tests === 'as_left' || (tests === 'added_kept' && !before)));
    return isKept && !shadowsProgram(site, check, change) && !(await leadsOutside(store, change)) ? after : before;
  };
  const edits = await editsBy(sealedEntry, changes, 'after');
  return { tree: await store.edit(left, edits), restored: edits.map(({ path }) => path) };
}

/**
 * New siblings of the packages whose own scripts the check runs. Such a script fails if its tests are left out,
 * and runs apart from the signed ones.
 */
function newWorkspaces({ roleOf, isTest, protection }: SealedCheck, changes: Change[]): string[] {
  const homeOf = (manifest: string): string => posix.dirname(posix.dirname(manifest));
  const members = protection.mixed.filter(
    ({ pattern, keys }) => pattern.endsWith('/package.json') && keys.some(([key]) => key === 'scripts'),
  );
  return changes
    .filter(({ path, before }) => !before && path.endsWith('/package.json') && !roleOf(path) && !isTest(path))
    .filter(({ path }) => members.some(({ pattern }) => homeOf(pattern) === homeOf(path)))
    .map(({ path }) => `${posix.dirname(path)}/`);
}

/** The code of `origin` with the tests of `left`. */
export async function withTestsOf(
  store: ObjectStore,
  check: SealedCheck,
  origin: string,
  left: string,
): Promise<string> {
  const testEntry = async ({ path, before, after }: Change): Promise<Entry | null> => {
    const role = check.roleOf(path);
    if (role === 'mixed' && before) return splice(store, check, path, { parts: after, rest: before }, 'tests');
    return check.isTest(path) ? after : before;
  };
  return store.edit(origin, await editsBy(testEntry, await store.changes(origin, left), 'before'));
}

async function editsBy(
  choose: (change: Change) => Promise<Entry | null>,
  changes: Change[],
  base: 'before' | 'after',
): Promise<Change[]> {
  const edits: Change[] = [];
  for (const change of changes) {
    const chosen = await choose(change);
    if (chosen !== change[base]) edits.push({ ...change, after: chosen });
  }
  return edits;
}

async function splice(
  store: ObjectStore,
  { protection }: SealedCheck,
  path: string,
  { parts, rest }: { parts: Entry | null; rest: Entry | null },
  which: 'all' | 'config' | 'tests',
): Promise<Entry | null> {
  if (rest?.mode === '120000') return parts;
  const textOf = async (entry: Entry | null): Promise<string | null> =>
    entry && (await store.read(entry.object)).toString();
  const texts = { parts: await textOf(parts), rest: await textOf(rest) };
  const text = await withParts(protection, path, texts, which);
  if (text === texts.rest) return rest;
  return text === null ? null : { mode: (rest ?? parts)?.mode ?? '100644', object: await store.write(text) };
}

/** A new file, in a folder of the project that is on PATH, with the name of a program that the check calls. */
function shadowsProgram({ root, env }: Site, { protection }: SealedCheck, { path, before }: Change): boolean {
  const name = programOf(path).toLowerCase();
  // Windows and macOS would take NPM for npm.
  if (before || !protection.programs.some((program) => program.toLowerCase() === name)) return false;
  // Windows spells it Path, and cmd.exe looks in the working folder first.
  const searched = process.platform === 'win32' ? `.;${env.Path ?? env.PATH}` : (env.PATH ?? '');
  const isProgram = process.platform !== 'win32' || programOf(path) !== posix.basename(path);
  return isProgram && searched.split(delimiter).some((folder) => resolve(root, folder) === dirname(join(root, path)));
}

/** Work that lives at the far end of a link is not in the project. */
async function leadsOutside(store: ObjectStore, { path, after }: Change): Promise<boolean> {
  if (after?.mode !== '120000') return false;
  const target = (await store.read(after.object)).toString();
  return !isInside(store.root, resolve(store.root, dirname(path), target));
}
