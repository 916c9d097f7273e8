import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { git } from '../git.ts';
import { foldersAbove, readText } from '../lent/places.ts';
import { NEVER_SOURCE } from '../object-store.ts';
import { inScratchFolder } from '../scratch-folder.ts';

/** Returns those of `paths` that are ignored. All paths are relative to the repository's top. */
export type IgnoreFilter = (paths: string[]) => Promise<string[]>;

/** Matches the listed paths and everything under them. */
export function createPathFilter(ignoredPaths: readonly string[]): IgnoreFilter {
  const ignored = new Set(ignoredPaths.map((path) => path.normalize().replace(/\/$/, '')));
  return async (paths) =>
    paths.filter((path) => [path, ...foldersAbove(path)].some((each) => ignored.has(each.normalize())));
}

export function combineFilters(filters: readonly IgnoreFilter[]): IgnoreFilter {
  return async (paths) => {
    const ignored: string[][] = [];
    for (const filter of filters) ignored.push(await filter(paths));
    return [...new Set(ignored.flat())];
  };
}

/** Matches by the .gitignore files as `readSigned` returns them, and not as they now are under `top`. */
export function createSignedRuleFilter(
  top: string,
  readSigned: (file: string) => Promise<string | null>,
): IgnoreFilter {
  return async (paths) => {
    if (paths.length === 0) return [];
    const rulesByFile = new Map<string, string[]>();
    for (const directory of new Set(paths.flatMap(foldersAbove))) {
      const file = posix.join(directory, '.gitignore');
      const signedText = await readSigned(file);
      if (signedText) rulesByFile.set(file, mergeRules(signedText, readText(top, file) ?? ''));
    }
    return matchRules(rulesByFile, paths);
  };
}

/**
 * The signed rules with the deliberate edits since: a new `!` rule, or the removal of one rule from among others.
 * A file that was overwritten or deleted lifts no rule.
 */
export function mergeRules(signedText: string, currentText: string): string[] {
  const [signed, current] = [parseRules(signedText), parseRules(currentText)];
  const retained = signed.filter((rule) => current.includes(rule));
  const isOneRuleRemoved = retained.length > 0 && retained.length === signed.length - 1;
  const negations = current.filter((rule) => rule.startsWith('!') && !signed.includes(rule));
  return [...(isOneRuleRemoved ? retained : signed), ...negations];
}

function parseRules(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => line.trim() !== '' && !line.startsWith('#'));
}

function matchRules(rulesByFile: Map<string, string[]>, paths: string[]): Promise<string[]> {
  return inScratchFolder(async (directory) => {
    await git(['init', '-q', '--template='], { cwd: directory });
    for (const [file, rules] of [...rulesByFile, ['.git/info/exclude', NEVER_SOURCE] as const]) {
      mkdirSync(dirname(join(directory, file)), { recursive: true });
      writeFileSync(join(directory, file), rules.join('\n'));
    }
    // Without the ./ prefix, git would read a leading colon as pathspec syntax.
    const input = paths.map((path) => `./${path}\0`).join('');
    const call = { cwd: directory, input, accept: (code: number): boolean => code === 1 };
    const records = (await git(['check-ignore', '--no-index', '-z', '--stdin'], call)).stdout.toString().split('\0');
    return records.slice(0, -1).map((record) => record.slice('./'.length));
  });
}
