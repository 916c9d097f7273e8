import { posix } from 'node:path';
import { groupBy } from '../../goal/group-by.ts';
import { count, listOf } from '../../goal/text.ts';
import type { Adjustments, Key, Protection } from './model.ts';
import { mixedRulesFor, rolesOf } from './roles.ts';

const MOST_LINES_OF_A_KIND = 4;

/** A few short lines for a person who is about to sign. Files that don't exist are protected too, but not listed. */
export function describeProtection(protections: Protection[], adjust: Adjustments, paths: readonly string[]): string[] {
  const roles = protections.map((protection) => rolesOf(protection, adjust));
  const [tests, config, mixed]: [string[], string[], string[]] = [[], [], []];
  for (const path of paths) {
    const found = roles.map((roleOf) => roleOf(path));
    if (found.includes('test')) tests.push(path);
    else if (found.includes('config')) config.push(path);
    else if (found.includes('mixed')) mixed.push(path);
  }
  const whole = new Set([...tests, ...config]);
  const openFolders = new Set(paths.filter((path) => !whole.has(path)).map((path) => posix.dirname(path)));
  for (const folder of openFolders) openFolders.add(posix.dirname(folder));
  openFolders.add('.');
  return [...wholeFileLines([...whole], openFolders, new Set(tests)), ...mixedLines(protections, mixed)];
}

/** Folders that are protected throughout, then the files outside those. */
function wholeFileLines(paths: string[], openFolders: Set<string>, tests: Set<string>): string[] {
  const topOf = (path: string): string => (openFolders.has(posix.dirname(path)) ? path : topOf(posix.dirname(path)));
  const groups = [...groupBy(paths, topOf)].sort(([, a], [, b]) => b.length - a.length);
  const folders = groups.filter(([, files]) => files.length > 1);
  const loose = groups.filter(([, files]) => files.length === 1).flatMap(([, files]) => files);
  const lists = [loose.filter((path) => tests.has(path)), loose.filter((path) => !tests.has(path))];
  return [
    ...shortened(folders.map(([folder, files]) => `${listOf([folder])}/ (${count(files.length, 'file')})`)),
    ...lists.filter((list) => list.length > 0).map((list) => listOf(list, 4)),
  ];
}

function mixedLines(protections: Protection[], paths: string[]): string[] {
  const partsOf = (path: string): string =>
    keysInWords(protections.flatMap((each) => mixedRulesFor(each, path)).flatMap(({ keys }) => keys));
  const manifests = paths.filter((path) => !path.endsWith('.rs')).sort((a, b) => a.length - b.length);
  const lines = shortened([...groupBy(manifests, partsOf)].map(([parts, files]) => `${listOf(files, 2)} (${parts})`));
  return manifests.length < paths.length ? [...lines, '*.rs (inline tests)'] : lines;
}

function keysInWords(keys: Key[]): string {
  const names = (list: Key[]): string[] => [...new Set(list.map((key) => key.join('.')))];
  const scripts = names(keys.filter(([first]) => first === 'scripts').map((key) => key.slice(1)));
  const others = names(keys.filter(([first]) => first !== 'scripts'));
  return [scripts.length > 0 && `scripts ${listOf(scripts, 6)}`, listOf(others, 4)].filter(Boolean).join('; ');
}

function shortened(lines: string[]): string[] {
  if (lines.length <= MOST_LINES_OF_A_KIND) return lines;
  return [...lines.slice(0, MOST_LINES_OF_A_KIND - 1), listOf(lines.slice(MOST_LINES_OF_A_KIND - 1), 2)];
}
