import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../../package.json';
import { digestOf } from '../../ledger/digest.ts';
import { TOOL_FOLDERS } from '../../workspace/goal-folder.ts';
import { hasRealFolder, writeUnder } from '../../workspace/no-links.ts';
import { fromRaw, type RawJson } from './entry.ts';

export const INDEX_FILE = `${TOOL_FOLDERS.index}/index.jsonl`;
const IGNORE_FILE = `${TOOL_FOLDERS.index}/.gitignore`;

/** Each line of the index under its path, in order. Only what a query needs of a line is ever parsed. */
export type Lines = ReadonlyMap<string, RawJson>;

/** Spares a server the reading. It cannot make an answer stale: every line is still checked against its file. */
let last: { root: string; mark: string | null; lines: Lines } | undefined;

export function pathsLastSeen(root: string): Iterable<string> {
  return last?.root === root ? last.lines.keys() : [];
}

/** Null if there is no index, or none to be trusted. */
export function readLines(root: string): Lines | null {
  const mark = markOf(root);
  if (mark === null) return null;
  if (last?.root === root && last.mark === mark) return last.lines;
  const index = readFileSync(join(root, INDEX_FILE));
  if (readFileSync(join(root, IGNORE_FILE), 'utf8') !== ignoreFileFor(index)) return null;
  const lines = new Map<string, RawJson>();
  for (const line of index.toString('latin1').split('\n').slice(0, -1)) {
    lines.set(fromRaw(line.slice('{"path":'.length, line.indexOf(',"stamp":'))), line);
  }
  last = { root, mark, lines };
  return lines;
}

export function writeLines(root: string, lines: Lines): void {
  const size = [...lines.values()].reduce((sum, line) => sum + line.length + 1, 0);
  const index = Buffer.alloc(size, '\n');
  let at = 0;
  for (const line of lines.values()) at += index.write(line, at, 'latin1') + 1;
  writeUnder(root, IGNORE_FILE, ignoreFileFor(index));
  writeUnder(root, INDEX_FILE, index);
  last = { root, mark: markOf(root), lines };
}

/** It also vouches for the index, so that one which is cut short, edited or from another version is built anew. */
function ignoreFileFor(index: Buffer): string {
  return `# Written by goalseal ${version} for the index ${digestOf(index)}\n*\n`;
}

/** Changes when either file does. Null unless both are plain files. */
function markOf(root: string): string | null {
  if (!hasRealFolder(root, TOOL_FOLDERS.index)) return null;
  const both = [INDEX_FILE, IGNORE_FILE].map((name) => lstatSync(join(root, name), { throwIfNoEntry: false }));
  const marks = both.map((stats) => stats?.isFile() && `${stats.size}:${stats.ino}:${stats.ctimeMs}`);
  return marks.every(Boolean) ? marks.join(' ') : null;
}
