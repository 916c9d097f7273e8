import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { EnclosingRepository } from '../../workspace/enclosing-repository.ts';
import { takeFingerprints } from '../../workspace/lent/fingerprints.ts';
import { isDependencyFolder } from '../../workspace/lent/kinds.ts';
import { foldersAbove, isAtOrUnder } from '../../workspace/lent/places.ts';
import { findTampering } from '../../workspace/lent/tampering.ts';
import { Repository } from '../../workspace/repository.ts';
import type { Site } from '../site.ts';
import { openRepository } from './outside-files.ts';
import type { Seal } from './seal.ts';

/** Adds the fingerprints of the dependencies that are installed above the project, as a workspace hoists them. */
export async function addOutsideFingerprints(site: Site, seal: Seal): Promise<Seal> {
  if (!seal.outside) return seal;
  const repository = openRepository(site, seal.outside);
  const { top } = repository;
  const outside = { top, fingerprints: await takeFingerprints(top, listDependencyDirectories(repository)) };
  return { ...seal, fingerprints: () => ({ ...seal.fingerprints(), outside }) };
}

/** Changes to those dependencies that no install explains. Paths are from the project. */
export async function findOutsideTampering(site: Site, seal: Seal): Promise<{ path: string; problem: string }[]> {
  if (!seal.outside) return [];
  const { prefix, origin } = seal.outside;
  const repository = openRepository(site, seal.outside);
  const [lent, { outside }] = [listDependencyDirectories(repository), seal.fingerprints()];
  // A worktree has its own copies, with paths rewritten in them.
  if (lent.length === 0 || outside?.top !== repository.top) return [];
  const findings = await findTampering({
    root: repository.top,
    signed: outside.fingerprints,
    lent,
    programs: Object.values(seal.footings).flatMap(({ protection }) => protection.programs),
    signedText: async (path: string): Promise<string | null> =>
      isAtOrUnder(path, prefix)
        ? site.snapshots.store.textAt(seal.snapshot, path.slice(prefix.length + 1))
        : ((await new Repository(repository.top).fileAt(origin.commit, path))?.toString() ?? null),
  });
  return findings.map(({ path, problem }) => ({ path: repository.toProjectPath(path), problem }));
}

function listDependencyDirectories({ top, prefix }: EnclosingRepository): string[] {
  return foldersAbove(prefix)
    .flatMap((directory) => ['node_modules', '.venv', 'venv'].map((name) => posix.join(directory, name)))
    .filter((path) => existsSync(join(top, path)) && isDependencyFolder(top, path));
}
