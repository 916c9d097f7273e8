import { Refusal } from '../../goal/refusal.ts';
import { count, oneLine, visible } from '../../goal/text.ts';
import { asManyAsFit } from '../room.ts';
import type { CodeIndex, IndexHit } from './code-index.ts';
import type { FileFacts, IndexEntry } from './entry.ts';
import { INDEX_FILE } from './stored.ts';
import type { IndexUpdate } from './update.ts';

const MAX_ANSWER_CHARS = 6000;
const MAX_ROWS = 500;

export function updateAnswer({ index, read, dropped }: IndexUpdate): string {
  return `${INDEX_FILE} holds ${count(index.paths.length, 'file')}: ${read} read now, ${dropped} dropped.`;
}

export function entriesUnder(index: CodeIndex, path = ''): IndexEntry[] {
  const entries = index.under(path);
  if (entries.length > 0 || path === '') return entries;
  throw new Refusal(
    'not_found',
    `The index has nothing at ${oneLine(path, 200)}.`,
    'Give a path relative to the project, or search. Ignored files are not indexed.',
  );
}

/** One file in full. Several are a row each, and more than fit are counted by folder. */
export function readAnswer(entries: readonly IndexEntry[]): string {
  const [first] = entries;
  if (!first) return 'The project has no files.';
  if (entries.length === 1) {
    const rows = first.symbols.map(({ line, kind, name }) => `${line} ${kind} ${name}`);
    return answer([fileRow(first), ...rows], 'Search for a name.');
  }
  const rows = entries.slice(0, MAX_ROWS).map(fileRow);
  const allFit = entries.length <= MAX_ROWS && rows.join('\n').length < MAX_ANSWER_CHARS - 100;
  return answer(allFit ? rows : folderRows(entries), 'Read a smaller folder, or search.');
}

export function searchAnswer(hits: readonly IndexHit[]): string {
  if (hits.length === 0) return 'No top-level symbol, path or doc comment matches.';
  const rows = hits
    .slice(0, 40)
    .map(({ entry, symbol }) =>
      symbol ? `${entry.path}:${symbol.line} ${symbol.kind} ${symbol.name}` : fileRow(entry),
    );
  return answer(rows, 'Add a word to narrow it.', hits.length);
}

function fileRow({ path, lines, doc }: FileFacts): string {
  return `${path} (${count(lines, 'line')}) ${doc}`.trimEnd();
}

function folderRows(entries: readonly IndexEntry[]): string[] {
  // The paths are sorted, so what the first and last share, all do.
  const [first = [], last = []] = [entries[0], entries.at(-1)].map((entry) => entry?.path.split('/'));
  const depth = first.findIndex((step, at) => step !== last[at]) + 1;
  const folders = new Map<string, number>();
  const files: string[] = [];
  for (const entry of entries) {
    const steps = entry.path.split('/');
    const folder = steps.slice(0, depth).join('/');
    if (steps.length === depth) files.push(fileRow(entry));
    else folders.set(folder, (folders.get(folder) ?? 0) + 1);
  }
  return [...[...folders].map(([folder, total]) => `${folder}/ (${count(total, 'file')})`), ...files];
}

function answer(rows: readonly string[], how: string, total?: number): string {
  const shown = rows.slice(0, MAX_ROWS).map((row) => visible(row).replaceAll('\n', '\\n'));
  return asManyAsFit(shown, MAX_ANSWER_CHARS, how, total ?? rows.length);
}
