import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Difference, findDifferences } from './differences.ts';
import { signedFilesOf } from './fingerprints.ts';
import type { Finding, TamperRequest } from './inquiry.ts';

/** The changes to lent files since signing that no honest install explains. Shadowed runners come first. */
export async function findTampering(request: TamperRequest): Promise<Finding[]> {
  const { root, lent, signed } = request;
  const signedFiles = await signedFilesOf(signed);
  const { paths, differences: all } = await findDifferences(root, lent, signedFiles);
  const differences = all.filter((difference) => !discardIfCache(root, difference));
  if (differences.length === 0) return [];
  // The judges bring a parser for each kind of lockfile, and few runs need them.
  return (await import('./judging.ts')).judgeDifferences(request, { signedFiles, paths }, differences);
}

/**
 * `vitest --typecheck` has tsc keep its results inside the vitest package. Such a file changes with every edit,
 * and could be forged, so it goes: tsc makes it again.
 */
function discardIfCache(root: string, { path }: Difference): boolean {
  if (!/(^|\/)node_modules\/.*\.tsbuildinfo$/.test(path)) return false;
  rmSync(join(root, path), { force: true });
  return true;
}
