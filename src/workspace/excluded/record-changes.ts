import type { ExcludedChange } from '../../goal/state/turn.ts';
import { statPath } from '../file-modes.ts';
import { type RawPath, readable } from '../git.ts';
import { hasSecretName } from '../secret-files.ts';
import { MAX_FILE_BYTES } from '../snapshots.ts';
import type { Backups } from './backups.ts';
import { isBuildArtifact, isUserDocument } from './build-artifacts.ts';
import { type Author, describeChanges, type Journal, type JournalEntry } from './journal.ts';
import type { FileAttributor, VersionChange } from './manifest.ts';
import { isInOutputDirectory } from './walk.ts';

/** Where in a goal's history a scan takes place. */
export type Position = Pick<JournalEntry, 'seq' | 'iteration' | 'standaloneAt'>;

export interface Scan extends Position {
  author: Author;
  /** The excluded paths. Without them, only the known files are looked at. */
  roots?: RawPath[];
  /** New files that only the agent's own ignore rules exclude. */
  hiddenPaths?: Set<RawPath>;
  attribute?: FileAttributor;
  restoredIndexes?: Map<RawPath, number>;
}

export interface ScanResult {
  changes: ExcludedChange[];
  /** The changed paths that a scope applies to. */
  scopedPaths: string[];
}

/** Adds to `journal` the changes that are worth reporting, and every later change to the same files. */
export function recordChanges(
  journal: Journal,
  changes: readonly VersionChange[],
  scan: Scan,
  { root, backups }: { root: string; backups: Backups },
): ScanResult & { updatedJournal: Journal } {
  const entriesByPath = new Map(journal);
  const [reported, scopedPaths]: [Journal, string[]] = [[], []];
  for (const change of changes) {
    const { raw, before, after, verdict } = change;
    // A build may copy a secret file into its output, as Next.js does with .env.
    const isSecretCopy = hasSecretName(raw) && isInExcludedOutput(raw, scan);
    const isNewSecret = !before && hasSecretName(raw) && !isSecretCopy;
    const isCandidate = isReportable(change, scan, root);
    if (!isCandidate && !isNewSecret && !entriesByPath.has(raw)) continue;
    const isReported = isCandidate && verdict !== 'user';
    const isOutput = before?.isGenerated || before?.outputDirectory || isSecretCopy;
    // The user has accepted the first rewrite by resuming, and a build or a running server repeats it in every turn.
    const isRepeated = before && after && !hasSecretName(raw) && entriesByPath.get(raw)?.at(-1)?.author === 'agent';
    if (verdict !== 'user' && (isNewSecret || (isReported && !isOutput && !isRepeated)))
      scopedPaths.push(readable(raw));
    if (!isReported && !entriesByPath.has(raw)) continue;

    const isRestorable = !before || backups.canRestore(before);
    const entry: JournalEntry = {
      ...(verdict === 'user' ? { author: 'user' } : { author: scan.author, verdict }),
      seq: scan.seq,
      iteration: scan.iteration,
      standaloneAt: scan.author === 'rewind' ? scan.standaloneAt : undefined,
      before: before && {
        ...before,
        backup: isRestorable ? before.backup : null,
        outputDirectory: isDeletedDocument(change) ? undefined : before.outputDirectory,
      },
      isRestorable,
      existsAfter: after !== null,
      restoredIndex: scan.restoredIndexes?.get(raw),
    };
    entriesByPath.set(raw, [...(entriesByPath.get(raw) ?? []), entry]);
    if (isReported) reported.push([raw, [entry]]);
  }
  return { updatedJournal: [...entriesByPath], changes: describeChanges(reported), scopedPaths };
}

/** Whether a change is more than ordinary work, so that it is reported and a rewind takes it back. */
function isReportable(change: VersionChange, { author, roots, hiddenPaths }: Scan, root: string): boolean {
  const { raw, before, after } = change;
  if (author === 'user' || author === 'rewind') return false;
  if (!before) {
    const isOversize = (after?.size ?? 0) > MAX_FILE_BYTES && !after?.outputDirectory && !!roots?.includes(raw);
    return author === 'agent' && ((isOversize && !isBuildArtifact(root, raw)) || !!hiddenPaths?.has(raw));
  }
  if (before.outputDirectory)
    return author === 'agent' && (isDeletedDocument(change) || !statPath(root, before.outputDirectory));
  if (hasSecretName(raw)) return true;
  return (author === 'agent' && !after) || (author !== 'baseline' && !before.isGenerated);
}

function isInExcludedOutput(raw: RawPath, { roots = [] }: Scan): boolean {
  return isInOutputDirectory(raw) && roots.some((root) => root.endsWith('/') && raw.startsWith(root));
}

/** It is reported and restored by itself, since its output directory may exist again without it. */
function isDeletedDocument({ raw, before, after }: VersionChange): boolean {
  return !after && !before?.isGenerated && before?.outputDirectory !== raw && isUserDocument(raw);
}
