import type { ExcludedChange, ExcludedSummary } from '../state/turn.ts';
import { listOf } from '../text.ts';

const MAX_SUMMARY_PATH_COUNT = 12;
const MAX_PATHS_PER_DIRECTORY = 3;
const VERBS = { removed: 'deleted', changed: 'overwritten', added: 'added' } as const;

/** A bounded form of `changes`, in which a directory stands for many of its files. Undefined if there are none. */
export function summarizeExcludedChanges(changes: readonly ExcludedChange[]): ExcludedSummary | undefined {
  if (changes.length === 0) return undefined;
  const groups = new Map<string, ExcludedChange[]>();
  for (const file of changes) {
    const key = `${file.change} ${file.isRestorable} ${getTopDirectory(file.path) || file.path}`;
    if (!groups.get(key)?.push(file)) groups.set(key, [file]);
  }
  const files = [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first || group.length <= MAX_PATHS_PER_DIRECTORY) return group;
    return { ...first, path: getTopDirectory(first.path), fileCount: group.length };
  });
  return { files: files.slice(0, MAX_SUMMARY_PATH_COUNT), total: files.length };
}

function getTopDirectory(path: string): string {
  return path.slice(0, path.indexOf('/') + 1);
}

export function describeExcludedChanges({ files, total }: ExcludedSummary): string {
  const descriptions = files.map(({ path, change, isRestorable, fileCount }) => {
    const subject = fileCount ? `${fileCount} files in ${path}` : path;
    return `${subject} ${VERBS[change]}${isRestorable ? '' : ' (no backup)'}`;
  });
  return `Ignored or large files: ${listOf(descriptions, descriptions.length, total)}.`;
}

export function describeLostFiles(paths: readonly string[]): string {
  return `Not restored, since there is no backup: ${listOf(paths, 20)}`;
}

/** With the command that takes them back. */
export function describeExcludedChangesWithRemedy(summary: ExcludedSummary, slug: string): string {
  const canRestore = summary.files.some(({ isRestorable }) => isRestorable);
  const remedy = ` \`goalseal rewind ${slug} --ignored\` restores them and keeps the rest of the work.`;
  return describeExcludedChanges(summary) + (canRestore ? remedy : '');
}
