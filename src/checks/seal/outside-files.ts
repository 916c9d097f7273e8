import { hash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { listOf } from '../../goal/text.ts';
import { EnclosingRepository } from '../../workspace/enclosing-repository.ts';
import { foldersAbove, readText } from '../../workspace/lent/places.ts';
import type { MixedFile, ProjectFiles, Protection, Role } from '../protection/model.ts';
import { findOutsideProtection } from '../protection/outside.ts';
import { patternMatcher } from '../protection/patterns.ts';
import { withParts } from '../protection/protection.ts';
import type { Check } from '../run-check.ts';
import type { Site } from '../site.ts';

const MAX_HASHED_BYTES = 100 * 1024 * 1024;

/** What a signature fixes in the repository around a project that is a subdirectory. Paths are from its top. */
export interface OutsideSeal {
  prefix: string;
  /** Protected files. Only a digest is stored, since a root `.npmrc` may hold a token. */
  digests: Record<string, string>;
  /** The text of each manifest of which only some keys are protected. */
  manifests: Record<string, string>;
  config: string[];
  mixed: MixedFile[];
  /** HEAD at the first signing, and the digests of the files that then differed from it. */
  origin: { commit: string; digests: Record<string, string> };
}

type Location = Pick<Site, 'root' | 'env'>;

export function openRepository({ root, env }: Location, { prefix }: OutsideSeal): EnclosingRepository {
  return new EnclosingRepository(root, prefix, env);
}

/** Undefined for a project at the top of its repository. */
export async function sealOutsideFiles(
  { root, env }: Location,
  checks: readonly (Check & { roleOf(path: string): Role | null })[],
  inside: ProjectFiles,
): Promise<OutsideSeal | undefined> {
  const repository = checks.length > 0 && (await EnclosingRepository.find(root, env));
  if (!repository) return undefined;
  const { top, prefix } = repository;
  const [paths, commit] = await Promise.all([repository.listFiles(), repository.getHead()]);
  const outside = { prefix, paths, readText: (path: string): string => readText(top, path) ?? '' };
  const found = await Promise.all(
    checks.map(({ criterion, roleOf }) =>
      findOutsideProtection(criterion.run, inside, (path) => roleOf(path) !== null, outside),
    ),
  );
  const rules = { config: found.flatMap(({ config }) => config), mixed: found.flatMap(({ mixed }) => mixed) };
  const isMixed = patternMatcher(rules.mixed.map(({ pattern }) => pattern));
  const signed = [...new Set([...found.flatMap((it) => it.paths), ...listAncestorConfig(repository, rules)])];
  const getDigests = (list: string[]): Record<string, string> =>
    Object.fromEntries(list.map((path) => [path, getDigest(top, path)]));
  return {
    prefix,
    ...rules,
    digests: getDigests(signed.filter((path) => !isMixed(path))),
    manifests: Object.fromEntries(signed.filter(isMixed).map((path) => [path, outside.readText(path)])),
    origin: { commit, digests: getDigests(await repository.listChanges(commit)) },
  };
}

export function describeOutsideFiles(location: Location, outside: OutsideSeal): string[] {
  const repository = openRepository(location, outside);
  const paths = Object.keys({ ...outside.digests, ...outside.manifests }).map((it) => repository.toProjectPath(it));
  return paths.length > 0 ? [listOf(paths, 4)] : [];
}

/** The protected files outside the project that are not as signed, added ones included. */
export async function findUnsignedOutsideFiles(location: Location, outside: OutsideSeal): Promise<string[]> {
  const repository = openRepository(location, outside);
  const { digests, manifests, mixed } = outside;
  const isMixed = patternMatcher(mixed.map(({ pattern }) => pattern));
  const candidates = [...Object.keys(digests), ...Object.keys(manifests), ...listAncestorConfig(repository, outside)];
  const changed: string[] = [];
  for (const path of new Set(candidates)) {
    if (!isMixed(path)) {
      if (getDigest(repository.top, path) !== digests[path]) changed.push(path);
      continue;
    }
    const texts = { parts: manifests[path] ?? null, rest: readText(repository.top, path) };
    if ((await withParts({ mixed } as Protection, path, texts, 'all')) !== texts.rest) changed.push(path);
  }
  return changed;
}

/** Every file outside the project that has changed since the first signing, protected or not. */
export async function listOutsideChanges(location: Location, outside: OutsideSeal): Promise<string[]> {
  const repository = openRepository(location, outside);
  const { commit, digests } = outside.origin;
  const paths = new Set([...(await repository.listChanges(commit)), ...Object.keys(digests)]);
  return [...paths].filter((path) => getDigest(repository.top, path) !== digests[path]).sort();
}

/** Read from the disk, since a tool also loads configuration that git ignores. */
function listAncestorConfig(
  { top, prefix }: EnclosingRepository,
  { config, mixed }: Pick<OutsideSeal, 'config' | 'mixed'>,
): string[] {
  const isConfig = patternMatcher([...config, ...mixed.map(({ pattern }) => pattern)]);
  return foldersAbove(prefix)
    .flatMap((directory) => readdirSync(join(top, directory)).map((name) => posix.join(directory, name)))
    .filter((path) => isConfig(path) && !lstatSync(join(top, path)).isDirectory());
}

function getDigest(top: string, path: string): string {
  try {
    const stats = statSync(join(top, path));
    if (!stats.isFile()) return 'not a file';
    return stats.size > MAX_HASHED_BYTES
      ? `${stats.size}:${stats.mtimeMs}`
      : hash('sha256', readFileSync(join(top, path)));
  } catch {
    return 'unreadable';
  }
}
