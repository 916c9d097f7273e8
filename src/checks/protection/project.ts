import { posix } from 'node:path';
import ignore from 'ignore';
import type { ProjectFiles } from './model.ts';
import { formatOf, isTable, type Table, withoutBom } from './parts/formats.ts';
import { patternMatcher } from './patterns.ts';
import { upFrom } from './shell/call.ts';

/** The signed files, indexed. Each is read at most once. */
export class Project {
  readonly paths: readonly string[];
  readonly links: readonly string[];
  private readonly files: Set<string>;
  private readonly folders: Set<string>;
  private readonly known = new Map<string, string>();
  private readonly source: ProjectFiles;
  private batchFiles?: Map<string, string>;

  constructor(source: ProjectFiles) {
    this.source = source;
    this.paths = source.paths;
    this.links = source.links;
    this.files = new Set(source.paths);
    this.folders = new Set(['.', ...source.paths.map((path) => posix.dirname(path))]);
    for (const folder of this.folders) this.folders.add(posix.dirname(folder));
  }

  has(path: string): boolean {
    return this.files.has(path);
  }

  hasFolder(path: string): boolean {
    return this.folders.has(path);
  }

  matching(patterns: string[]): string[] {
    return this.paths.filter(patternMatcher(patterns));
  }

  /** The batch file at this path, in whatever case it is spelt. */
  batchFile(path: string): string | undefined {
    this.batchFiles ??= new Map(
      this.paths.filter((each) => /\.(bat|cmd)$/i.test(each)).map((each) => [each.toLowerCase(), each]),
    );
    return this.batchFiles.get(path.toLowerCase());
  }

  /** The nearest folder, from this one upwards, that has a file of this name. */
  nearest(folder: string, name: string): string | undefined {
    return upFrom(folder).find((each) => this.has(posix.join(each, name)));
  }

  /** Empty if there is no such file. */
  async text(path: string): Promise<string> {
    await this.preload([path]);
    return this.known.get(path) ?? '';
  }

  /** Many files cost little more than one, if they are asked for together. */
  async preload(paths: readonly string[]): Promise<void> {
    const unread = paths.filter((path) => this.has(path) && !this.known.has(path));
    for (const [at, text] of (await this.source.texts(unread)).entries())
      this.known.set(unread[at] as string, withoutBom(text).replaceAll('\r\n', '\n'));
  }

  holding(words: readonly string[]): Promise<string[]> {
    return this.source.holding(words);
  }

  /** Empty if the file is absent or malformed: its own tool will say so. */
  async settings(path: string): Promise<Table> {
    const [format, text] = [await formatOf(path), await this.text(path)];
    try {
      const table = format.read(text);
      return isTable(table) ? table : {};
    } catch {
      return {};
    }
  }

  /** An ignored path may exist, or be built, although the snapshot lacks it. */
  async isIgnored(path: string): Promise<boolean> {
    for (const folder of upFrom(posix.dirname(path))) {
      const rules = ignore({ allowRelativePaths: true }).add(await this.text(posix.join(folder, '.gitignore')));
      if (rules.ignores(posix.relative(folder, path))) return true;
    }
    return false;
  }
}

/** The strings at a key, whether it holds one or a list. */
export function stringsAt(value: unknown, ...key: string[]): string[] {
  const found = key.reduce((inner, name) => (isTable(inner) ? inner[name] : undefined), value);
  return [found].flat().filter((entry) => typeof entry === 'string');
}
