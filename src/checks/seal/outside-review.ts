import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { groupBy } from '../../goal/group-by.ts';
import { listOf } from '../../goal/text.ts';
import type { EnclosingRepository } from '../../workspace/enclosing-repository.ts';
import { isAtOrUnder, readText } from '../../workspace/lent/places.ts';
import type { Site } from '../site.ts';
import { findBuildCommand, findPackageDirectory, isBuildInput, sampleFiles } from './build-output.ts';
import { filesHolding } from './draft.ts';
import { findOutsideTampering } from './outside-dependencies.ts';
import { findUnsignedOutsideFiles, listOutsideChanges, openRepository } from './outside-files.ts';
import type { Seal } from './seal.ts';
import { isOlder } from './stale-output.ts';

const OUTPUT_DIRECTORIES = ['dist', 'build', 'lib', 'out'];

/** The state of the repository around the project. Paths are from the project. */
export interface OutsideReview {
  /** Why no check can be sealed. The sealed copy sees these files as they are, so they can't be put back in it. */
  problem: { paths: string[]; summary: string } | null;
  changedPaths: string[];
}

export async function reviewOutsideFiles(site: Site, seal: Seal, left: string): Promise<OutsideReview> {
  const { outside, isAccepted } = seal;
  if (!outside) return { problem: null, changedPaths: [] };
  const repository = openRepository(site, outside);
  const [unsigned, changes, tampered] = await Promise.all([
    findUnsignedOutsideFiles(site, outside),
    listOutsideChanges(site, outside),
    findOutsideTampering(site, seal),
  ]);
  const changedPaths = changes.map((path) => repository.toProjectPath(path));
  if (tampered[0]) {
    const summary = `${tampered[0].path} ${tampered[0].problem}`;
    return { problem: { paths: tampered.map(({ path }) => path), summary }, changedPaths };
  }
  const paths = unsigned.map((path) => repository.toProjectPath(path)).filter((path) => !isAccepted?.(path));
  if (paths.length === 0) return { problem: await findStaleSibling(site, repository, changes, left), changedPaths };
  const summary = `signed files outside the project changed: ${listOf(paths, 4)}. Revert that, or have it approved`;
  return { problem: { paths, summary }, changedPaths };
}

/** What a new signature would adopt outside the project. */
export async function describeUnsignedOutsideFiles(
  site: Site,
  { outside }: Seal,
): Promise<{ paths: string[]; patch: string }> {
  if (!outside) return { paths: [], patch: '' };
  const repository = openRepository(site, outside);
  return repository.describeChanges(outside.origin.commit, await findUnsignedOutsideFiles(site, outside));
}

/** A package that the project uses, whose source has changed and whose ignored build output has not. */
async function findStaleSibling(
  { snapshots }: Site,
  repository: EnclosingRepository,
  changes: string[],
  left: string,
): Promise<OutsideReview['problem']> {
  const { top, prefix } = repository;
  for (const [directory, sources] of groupBy(changes.filter(isBuildInput), (path) => findPackageDirectory(top, path))) {
    if (directory === '.' || isAtOrUnder(prefix, directory)) continue;
    const name = readText(top, `${directory}/package.json`)?.match(/"name"\s*:\s*"([^"]+)"/)?.[1];
    for (const output of OUTPUT_DIRECTORIES.map((it) => `${directory}/${it}`)) {
      if (!existsSync(join(top, output)) || !isOlder(top, sampleFiles(top, output), sources)) continue;
      const imports = name ? [`"${name}"`, `'${name}'`, `"${name}/`, `'${name}/`] : [];
      const words = [...imports, `${posix.basename(directory)}/${posix.basename(output)}`];
      if (!(await repository.isIgnored(output)) || (await filesHolding(snapshots.store, left, words)).length === 0)
        continue;
      const [path, build] = [repository.toProjectPath(output), findBuildCommand(join(top, directory), '.')];
      const command = `cd ${repository.toProjectPath(directory)} && ${build ?? 'BUILD_COMMAND'}`;
      return { paths: [path], summary: `${path} is ignored build output, older than its source. Run \`${command}\`` };
    }
  }
  return null;
}
