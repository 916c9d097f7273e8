import { readlinkSync, type Stats } from 'node:fs';
import { statPath } from '../file-modes.ts';
import { onDisk, type RawPath } from '../git.ts';
import type { FileChange } from '../object-store.ts';
import { hasSecretName } from '../secret-files.ts';
import type { Backups } from './backups.ts';
import { isBuildArtifact } from './build-artifacts.ts';
import type { Author, FileVersion, JournalEntry } from './journal.ts';
import { type FoundFile, isFileOrLink } from './walk.ts';

/** The excluded files as the last scan found them. */
export interface Manifest {
  files: [RawPath, FileVersion][];
  directoryModes: [RawPath, number][];
  /** The excluded paths at the last listing. True for one that appeared during an agent's turn. */
  roots: [RawPath, boolean][];
  /** When checks last ended. Files are listed before checks begin, so an unknown file that is older is theirs. */
  checkedAt: number;
}

export const EMPTY_MANIFEST: Manifest = { files: [], directoryModes: [], roots: [], checkedAt: 0 };

export interface VersionChange {
  raw: RawPath;
  before: FileVersion | null;
  after: FileVersion | null;
  verdict?: JournalEntry['verdict'] | 'user';
}

/** Tells the agent's changes from those that the user made during its turn. It reads the file's ctime. */
export type FileAttributor = (raw: RawPath, change: FileChange['change']) => VersionChange['verdict'];

interface UpdateContext {
  root: string;
  backups: Backups;
  author: Author;
  checkedAt: number;
  attribute?: FileAttributor;
}

/** Finds `paths` again without listing any directory. */
export function statFiles(root: string, paths: Map<RawPath, FileVersion | null>): Map<RawPath, FoundFile> {
  const files = new Map<RawPath, FoundFile>();
  for (const [raw, version] of paths) {
    const stats = statPath(root, raw);
    const outputDirectory = version?.outputDirectory;
    if (stats && (isFileOrLink(stats) || outputDirectory === raw)) files.set(raw, { stats, outputDirectory });
  }
  return files;
}

/** Brings `versions` up to date with `found`, backs up the new contents, and returns what changed. */
export function updateVersions(
  versions: Map<RawPath, FileVersion>,
  found: Map<RawPath, FoundFile>,
  { root, backups, author, checkedAt, attribute }: UpdateContext,
): VersionChange[] {
  const changes: VersionChange[] = [];
  for (const [raw, before] of versions) {
    if (found.has(raw)) continue;
    versions.delete(raw);
    const stats = statPath(root, raw);
    // A file that still exists is in the snapshots now, or has dropped out of a listing that was cut off.
    if (!stats || (!isFileOrLink(stats) && before.outputDirectory !== raw))
      changes.push({ raw, before, after: null, verdict: attribute?.(raw, 'removed') });
  }
  const outdated = [...found].filter(([raw, { stats }]) => !isCurrent(versions.get(raw), stats));
  // Small files first, so that one large file does not use up the limit on copies.
  for (const [raw, { stats, outputDirectory }] of outdated.sort(([, a], [, b]) => a.stats.size - b.stats.size)) {
    const before = versions.get(raw) ?? null;
    const path = onDisk(root, raw);
    const { size, mtimeMs, ctimeMs, mode } = stats;
    const linkTarget = stats.isSymbolicLink() ? readlinkSync(path, 'latin1') : undefined;
    const isSame =
      before?.size === size &&
      before.mode === mode &&
      (linkTarget ? before.linkTarget === linkTarget : backups.hasSameContent(before, path));
    if (isSame && !before.backup?.isHardLink) {
      versions.set(raw, { ...before, mtimeMs, ctimeMs });
      continue;
    }
    // Before the backup, since a hard link changes the ctime.
    const verdict = attribute?.(raw, before ? 'changed' : 'added');
    const isByProgram = author === 'user' ? !before && ctimeMs <= checkedAt : author !== 'rewind' && verdict !== 'user';
    const isProgramOutput = isByProgram && (author !== 'agent' || !before || before.isGenerated === true);
    const isGenerated = !hasSecretName(raw) && (isProgramOutput || (!outputDirectory && isBuildArtifact(root, raw)));
    const backup = stats.isFile() ? backups.create(path, size, !isGenerated && !outputDirectory) : null;
    const after = { size, mtimeMs, ctimeMs, mode, backup, linkTarget, outputDirectory, isGenerated };
    versions.set(raw, isSame ? { ...after, isGenerated: before.isGenerated } : after);
    if (!isSame) changes.push({ raw, before, after, verdict });
  }
  return changes;
}

function isCurrent(version: FileVersion | undefined, stats: Stats): boolean {
  if (!version || version.mode !== stats.mode) return false;
  if (stats.isDirectory()) return true;
  // Adding or removing a hard link changes ctime, so it counts only where a copy can settle the doubt.
  const isTouched = version.backup?.isHardLink === false && version.ctimeMs !== stats.ctimeMs;
  return version.size === stats.size && version.mtimeMs === stats.mtimeMs && !isTouched;
}
