import { literally } from '../../goal/text.ts';
import { type CodeSymbol, type FileFacts, fromRaw, type IndexEntry, toRaw } from './entry.ts';
import type { Lines } from './stored.ts';

const NEAR_MISS = 1000;
/** One character of a string in JSON. */
const IN_TEXT = /(?:[^"\\]|\\.)/.source;

export interface IndexHit {
  entry: FileFacts;
  /** Null where the file itself matches. */
  symbol: CodeSymbol | null;
}

/** The index at one moment. Paths are relative to the project, with forward slashes. */
export class CodeIndex {
  readonly #lines: Lines;
  #names: Set<string> | undefined;

  constructor(lines: Lines) {
    this.#lines = lines;
  }

  get paths(): string[] {
    return [...this.#lines.keys()];
  }

  get(path: string): IndexEntry | undefined {
    const line = this.#lines.get(path);
    return line === undefined ? undefined : fromRaw(line);
  }

  /** The file at `path`, or the files in that folder. */
  under(path = ''): IndexEntry[] {
    const tidy = path.replaceAll('\\', '/').replace(/^\.(?:\/|$)|\/+$/g, '');
    const paths = this.paths.filter((other) => tidy === '' || other === tidy || other.startsWith(`${tidy}/`));
    return paths.flatMap((other) => this.get(other) ?? []);
  }

  /** Where a symbol of exactly this name is first declared in each file. */
  definitionsOf(name: string, mostFiles = Number.POSITIVE_INFINITY): IndexHit[] {
    const needle = `"name":${toRaw(name)}`;
    const hits: IndexHit[] = [];
    for (const line of this.#lines.values()) {
      if (!line.includes(needle)) continue;
      const entry: IndexEntry = fromRaw(line);
      const symbol = entry.symbols.find((one) => one.name === name);
      if (symbol && hits.push({ entry, symbol }) >= mostFiles) break;
    }
    return hits;
  }

  declares(name: string): boolean {
    this.#names ??= new Set([...this.#lines.values()].flatMap((line) => line.match(/(?<="name":")[^"]+/g) ?? []));
    return this.#names.has(toRaw(name).slice(1, -1));
  }

  /** Symbols and files that match every word in any letter case, the closest names first. */
  search(query: string): IndexHit[] {
    const exact = query.trim();
    const words = exact.toLowerCase().split(/\s+/);
    const hasAll = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
    const written = exact.split(/\s+/).map(patternFor);
    const inLine = written.map((word) => new RegExp(word, 'i'));
    const named = new RegExp(`\\{"name":"(?=${IN_TEXT}*?(?:${written.join('|')}))${IN_TEXT}*"[^}]*\\}`, 'gi');
    const ranked: [rank: number, hit: IndexHit][] = [];
    for (const line of this.#lines.values()) {
      if (!inLine.every((word) => word.test(line))) continue;
      const entry: FileFacts = fromRaw(`${line.slice(0, line.indexOf(',"symbols":['))}}`);
      for (const symbol of fromRaw<CodeSymbol[]>(`[${line.match(named) ?? ''}]`)) {
        const { name } = symbol;
        const isNamed = words.some((word) => name.toLowerCase().includes(word));
        if (isNamed && hasAll(`${name} ${entry.path}`)) ranked.push([distance(name, exact, words), { entry, symbol }]);
      }
      const stem = entry.path.replace(/^.*\/|\.\w+$/g, '');
      const rank = entry.path === exact ? 0 : hasAll(entry.path) ? distance(stem, exact, words) + 0.5 : NEAR_MISS * 2;
      if (hasAll(`${entry.path} ${entry.doc}`)) ranked.push([rank, { entry, symbol: null }]);
    }
    return ranked.sort(([a], [b]) => a - b).map(([, hit]) => hit);
  }
}

/** Passes at least the raw text that holds `word`. Beyond ASCII, another letter case has other bytes, so any will do. */
function patternFor(word: string): string {
  return literally(toRaw(word).slice(1, -1)).replace(/[\x80-\xff]+/g, '[\\x80-\\xff]+');
}

/** 0 for the very name; then the less of a name that the words leave over, the closer it is. */
function distance(name: string, exact: string, words: readonly string[]): number {
  if (name === exact) return 0;
  const lower = name.toLowerCase();
  const matched = words.filter((word) => lower.includes(word)).join('');
  return matched ? 1 + Math.max(0, lower.length - matched.length) : NEAR_MISS;
}
