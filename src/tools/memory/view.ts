import { Refusal } from '../../goal/refusal.ts';
import { asManyAsFit, MAX_RESULT_CHARS } from '../room.ts';
import { shown } from './paths.ts';
import { firstOf, missing, type Tree } from './tree.ts';

const MAX_LISTED = 200;
const ROOM_CHARS = MAX_RESULT_CHARS - 1000;

export function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\n$/, '').split('\n');
}

/** Lines `first` to `last`, counted from 1, as `cat -n` prints them. */
export function numbered(text: string, first: number, last: number): string {
  const rows = linesOf(text)
    .slice(first - 1, last)
    .map((line, at) => `${String(first + at).padStart(6)}\t${line}`);
  // A line too long for a page is still shown, or nothing could ever reach it.
  return asManyAsFit(rows, Math.max(ROOM_CHARS, (rows[0]?.length ?? 0) + 100), 'Give view_range for the later lines.');
}

export function view(tree: Tree, path: string, [first = 1, last = -1]: readonly number[] = []): string {
  const stats = tree.stat(path);
  if (!stats && path !== '') throw missing(path);
  if (!stats?.isFile()) return listing(tree, path);
  const text = tree.read(path);
  const total = linesOf(text).length;
  if (first < 1 || first > Math.max(total, 1) || (last !== -1 && last < first)) {
    throw new Refusal(
      'bad_input',
      `${shown(path)} has no lines ${first} to ${last}.`,
      `Give a range within [1, ${total}].`,
    );
  }
  return `Here's the content of ${shown(path)} with line numbers:\n${numbered(text, first, last === -1 ? total : last)}`;
}

function listing(tree: Tree, path: string): string {
  const items = firstOf(tree.walk(path, 2), MAX_LISTED + 1);
  const rows = items
    .slice(0, MAX_LISTED)
    .sort((a, b) => (a.path < b.path ? -1 : 1))
    .map(({ path, stats }) => `${sizeOf(stats.size)}\t${shown(path)}${stats.isDirectory() ? '/' : ''}`);
  return [
    `Here're the files and directories up to 2 levels deep in ${shown(path)}, excluding hidden items:`,
    asManyAsFit(
      [`${sizeOf(tree.stat(path)?.size ?? 0)}\t${shown(path)}`, ...rows],
      ROOM_CHARS,
      'View a folder, or search.',
    ),
    ...(items.length > MAX_LISTED ? ['There are more. View a folder, or search.'] : []),
  ].join('\n');
}

function sizeOf(bytes: number): string {
  if (bytes < 1024) return `${bytes}B`;
  return bytes < 1024 ** 2 ? `${(bytes / 1024).toFixed(1)}K` : `${(bytes / 1024 ** 2).toFixed(1)}M`;
}
