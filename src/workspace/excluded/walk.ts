import { type Dirent, readdirSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { listParents, PERMISSION_BITS, statPath } from '../file-modes.ts';
import { onDisk, type RawPath, readable } from '../git.ts';
import { isCache } from '../ignored.ts';
import { isDependencyFolder } from '../lent/kinds.ts';
import { hasSecretName } from '../secret-files.ts';
import { MAX_FILE_BYTES } from '../snapshots.ts';
import { isTransientFile } from './build-artifacts.ts';

const MAX_FILE_COUNT = 50_000;
const MAX_OUTPUT_FILE_COUNT = 2000;

/** Directories that builds, editors and agent hosts rewrite in the course of ordinary work. */
const OUTPUT_DIRECTORY =
  /^(?:dist|_?build|out|target|obj|bin|lib|esm?|cjs|gen|_site|generated|__generated__|te?mp|logs?|htmlcov|test-results|playwright-report|storybook-static|DerivedData|Pods|deps|bower_components|cmake-build-.*|.*\.egg-info|\.(?:git|next|nuxt|output|svelte-kit|astro|angular|docusaurus|expo|vite|vercel|wrangler|parcel-cache|build|dart_tool|terraform|tox|nox|eggs|yarn|pnpm-store|bundle|tmp|idea|vs|vscode|claude|codex|cursor|gemini|opencode|pi|aider.*))$/;

export interface FoundFile {
  /** Those of a directory if it stands for files that are too many to list. */
  stats: Stats;
  /** The output or dependency directory that it is in. Only the loss of that whole directory counts as a change. */
  outputDirectory?: RawPath;
}

export interface Listing {
  files: Map<RawPath, FoundFile>;
  directoryModes: Map<RawPath, number>;
}

/** The files at or under the excluded `paths`, breadth first, without caches. */
export function walkExcluded(root: string, paths: readonly RawPath[]): Listing {
  const listing: Listing = { files: new Map(), directoryModes: new Map() };
  const queue = paths.map((raw) => raw.replace(/\/$/, ''));
  for (const raw of queue) {
    const stats = statPath(root, raw);
    if (!stats) continue;
    const path = readable(raw);
    if (!stats.isDirectory()) {
      if (isFileOrLink(stats) && (stats.size > MAX_FILE_BYTES || !isTransientFile(path)))
        listing.files.set(raw, { stats });
    } else if (isDependencyFolder(root, path)) {
      listing.files.set(raw, { stats, outputDirectory: raw });
    } else if (OUTPUT_DIRECTORY.test(basename(path))) {
      addOutputDirectory(root, raw, stats, listing);
    } else if (!isCache(root, path)) {
      listing.directoryModes.set(raw, stats.mode & PERMISSION_BITS);
      const entries = readDirectory(root, raw).slice(0, Math.max(0, MAX_FILE_COUNT - queue.length));
      for (const { name } of entries) queue.push(`${raw}/${name}`);
    }
  }
  return listing;
}

function addOutputDirectory(root: string, outputDirectory: RawPath, stats: Stats, { files }: Listing): void {
  const [directories, paths]: [RawPath[], RawPath[]] = [[outputDirectory], []];
  for (const directory of directories) {
    for (const entry of readDirectory(root, directory)) {
      (entry.isDirectory() ? directories : paths).push(`${directory}/${entry.name}`);
    }
    if (paths.length + directories.length > MAX_OUTPUT_FILE_COUNT) {
      files.set(outputDirectory, { stats, outputDirectory });
      return;
    }
  }
  for (const raw of paths) {
    const fileStats = statPath(root, raw);
    if (!fileStats || !isFileOrLink(fileStats)) continue;
    files.set(raw, { stats: fileStats, outputDirectory: hasSecretName(raw) ? undefined : outputDirectory });
  }
}

export function isInOutputDirectory(path: string): boolean {
  return listParents(path).some((parent) => OUTPUT_DIRECTORY.test(basename(parent)));
}

export function isFileOrLink(stats: Stats): boolean {
  return stats.isFile() || stats.isSymbolicLink();
}

function readDirectory(root: string, raw: RawPath): Dirent[] {
  try {
    return readdirSync(onDisk(root, raw), { encoding: 'latin1', withFileTypes: true });
  } catch {
    return []; // Such as a container's data directory, which the agent cannot change either.
  }
}
