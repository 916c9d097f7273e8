/** What one check rests on. Plain JSON: it is stored at signing, and applied to paths that didn't exist then. */
export interface Protection {
  /** What the command reaches through its scripts; 'unknown' if it runs something opaque. */
  tools: string[];
  /** It reaches a known test runner. */
  runsTests: boolean;
  /** Bare program names that it invokes through PATH. */
  programs: string[];
  /** Tests or scripts that it needs and that don't exist. A package script reads `package.json#name`. */
  missing: string[];
  /** Patterns, as patterns.ts reads them. */
  tests: string[];
  config: string[];
  mixed: MixedFile[];
}

export type Role = 'test' | 'config' | 'mixed';

export interface Adjustments {
  protect?: string[];
  editable?: string[];
}

/** A route to a setting, or an INI section. `*` is each entry of a list of named tables; `a*` each name that starts so. */
export type Key = string[];

export interface MixedFile {
  pattern: string;
  /** Empty for Rust source, whose protected parts are found by reading it. */
  keys: Key[];
}

export interface ProjectFiles {
  /** The signed snapshot: ignored files are absent. */
  paths: readonly string[];
  /** Those of `paths` that are symbolic links. The text of one is its target. */
  links: readonly string[];
  /** The text of each, read in one go. */
  texts(paths: readonly string[]): Promise<string[]>;
  /** The files that hold any of these words. */
  holding(words: readonly string[]): Promise<string[]>;
}
