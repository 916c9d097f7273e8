import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { captureIgnored, hiddenFromGit } from '../../workspace/ignored.ts';
import { isDependencyFolder } from '../../workspace/lent/kinds.ts';
import { findTampering } from '../../workspace/lent/tampering.ts';
import type { Change } from '../../workspace/object-store.ts';
import type { Site } from '../site.ts';
import type { Seal } from './seal.ts';

export interface Borrowed {
  /** What can be lent to the copy as it now stands. */
  lent: string[];
  /** Installed dependencies that are not what the signature and the lockfile say. */
  tampered: { path: string; problem: string }[];
  /** Large inputs that have changed. A check has to do without them. */
  withheld: string[];
}

/** Looks over what the sealed copy takes from the working tree. */
export async function inspectBorrowed({ root, snapshots, contract }: Site, seal: Seal): Promise<Borrowed> {
  const installedSince = (await snapshots.ignored()).filter((path) => isDependencyFolder(root, path));
  const lent = [...new Set([...seal.ignored.lent, ...installedSince])].filter((path) => existsSync(join(root, path)));
  if (lent.length === 0) return { lent, tampered: [], withheld: [] };

  // The runner that replaces another is new by design.
  const programs = Object.entries(seal.footings)
    .filter(([id]) => !contract.criteria.some((criterion) => criterion.id === id && criterion.replaces))
    .flatMap(([, { protection }]) => protection.programs);
  const inspect = (paths: string[]): Promise<Borrowed['tampered']> =>
    findTampering({
      root,
      signed: seal.fingerprints(),
      lent: paths,
      programs,
      signedText: (path: string): Promise<string | null> => snapshots.store.textAt(seal.snapshot, path),
    });
  const dependencies = lent.filter((path) => isDependencyFolder(root, path));
  const withheld: string[] = [];
  for (const input of lent.filter((path) => !dependencies.includes(path))) {
    if ((await inspect([input])).length > 0) withheld.push(input);
  }
  return { lent: lent.filter((path) => !withheld.includes(path)), tampered: await inspect(dependencies), withheld };
}

/** Ignored files that are not as they were at signing, and so do not count. */
export async function ignoredSinceSigning({ root, snapshots }: Site, seal: Seal): Promise<string[]> {
  const now = await captureIgnored(snapshots.store, await snapshots.ignored());
  const changes = await snapshots.store.changes(seal.ignored.tree, now.tree);
  const large = now.lent.filter((path) => !seal.ignored.lent.includes(path) && !isDependencyFolder(root, path));
  return [...changes.map(({ path }) => path), ...large];
}

/** Changes since `signed` that a commit would leave out. Like ignored files, they do not count. */
export async function hiddenSince({ root, env, snapshots }: Site, signed: string, left: string): Promise<Change[]> {
  return hiddenFromGit(root, env, await snapshots.store.changes(signed, left));
}
