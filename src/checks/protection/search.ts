import { posix } from 'node:path';
import type { Language } from './conventions.ts';
import type { Key } from './model.ts';
import { isGlob, literal, within } from './patterns.ts';
import type { Project } from './project.ts';
import { type Call, type Place, pathOf, upFrom } from './shell/call.ts';
import { callsIn, withSlashes } from './shell/calls.ts';

const MOST_NESTING = 100;

/** Records what one kind of program rests on, and follows what it runs. */
export type Follower = (search: Search, call: Call) => Promise<void>;

/** What has been found so far about one command. */
export class Search {
  readonly tools = new Set<string>();
  readonly programs = new Set<string>();
  readonly missing = new Set<string>();
  readonly tests = new Set<string>();
  readonly config = new Set<string>();
  /** Every file that is run as a program, be it a judge or the product, and whether or not it exists yet. */
  readonly executed = new Set<string>();
  readonly mixed = new Map<string, Map<string, Key>>();
  /** Whose conventions for test files apply. */
  readonly languages = new Set<Language>();
  /** How often a test runner, and how often a linter, was reached. */
  readonly reached = { runners: 0, linters: 0 };
  /** Something has run that may have made files, so an absent one is no longer known to be missing. */
  mayHaveBuilt = false;
  /** Some judge is opaque or written by hand, so every convention applies. */
  isHandWritten = false;
  /** Whether what a package manager runs of its own accord, such as `prepack`, is followed too. */
  followsLifecycles = false;
  readonly project: Project;
  private readonly follower: Follower;
  private readonly seen = new Set<string>();
  private depth = 0;

  constructor(project: Project, follower: Follower) {
    this.project = project;
    this.follower = follower;
  }

  /** True the first time only: scripts may call each other in circles. */
  isFirst(...step: unknown[]): boolean {
    return this.seen.size < this.seen.add(JSON.stringify(step)).size;
  }

  async shell(text: string, place: Place, positional?: string[]): Promise<void> {
    const portable = process.platform === 'win32' ? withSlashes(text) : text;
    for (const call of callsIn(portable, place, positional)) await this.deeper(call, () => this.follower(this, call));
  }

  /** Follows the command that a wrapper is given. */
  async run(wrapper: Call, [program, ...args]: string[]): Promise<void> {
    if (program !== undefined) await this.deeper(wrapper, () => this.follower(this, { ...wrapper, program, args }));
  }

  /** Takes one step further in. What is nested beyond reason is opaque. */
  async deeper(place: Place, step: () => Promise<void>): Promise<void> {
    if (this.depth === MOST_NESTING) return this.opaque(place);
    this.depth++;
    await step();
    this.depth--;
  }

  opaque({ judges }: Place): void {
    this.tools.add('unknown');
    this.mayHaveBuilt = true;
    this.isHandWritten ||= judges;
  }

  /** Patterns that start with `**` hold anywhere; the others in this folder and those above it. */
  protectAround(folder: string, patterns: readonly string[]): void {
    for (const pattern of patterns.flatMap((each) => around(folder, each))) this.config.add(pattern);
  }

  protectKeysAround(folder: string, pattern: string, keys: Key[]): void {
    for (const each of around(folder, pattern)) this.protectKeys(each, keys);
  }

  protectKeys(pattern: string, keys: Key[]): void {
    const known = this.mixed.get(pattern) ?? new Map<string, Key>();
    for (const key of keys) known.set(JSON.stringify(key), key);
    this.mixed.set(pattern, known);
  }

  /** Protects the file or glob that a word names, and notes a file that isn't there. */
  async require(role: 'tests' | 'config', folder: string, word: string): Promise<void> {
    const path = pathOf(folder, word);
    if (path === null || /^holdout\//.test(path) || this.project.hasFolder(path)) return;
    if (this.project.has(path)) this[role].add(literal(path));
    else if (isGlob(path)) this[role].add(path);
    else if (!this.mayBeBuilt(path) && !(await this.project.isIgnored(path))) {
      this[role].add(literal(path));
      this.missing.add(path);
    }
  }

  /** What a build step makes is a binary, lies in a folder of its own, or has its source beside it. */
  private mayBeBuilt(path: string): boolean {
    const hasSource = this.project.has(path.replace(/js$/, 'ts'));
    return this.mayHaveBuilt && (!posix.extname(path) || !this.project.hasFolder(posix.dirname(path)) || hasSource);
  }

  /** Keeps out files that would be loaded in place of a tool. One that exists already is the project's own source. */
  keepOut(folder: string, names: string[]): void {
    for (const path of names.map((name) => posix.join(folder, name))) {
      if (this.project.hasFolder(path) || this.project.has(`${path}.py`)) continue;
      this.config.add(`${literal(path)}.{py,pyc}`).add(`${literal(path)}/**`);
    }
  }
}

function around(folder: string, pattern: string): string[] {
  return pattern.startsWith('**/') ? [pattern] : upFrom(folder).map((each) => within(each, pattern));
}
