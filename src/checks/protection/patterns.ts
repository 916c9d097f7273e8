import picomatch from 'picomatch';

const SPECIAL = /[\\*?[\]{}()!+@|,^$"]/g;
const INSTALLED = /(^|\/)(node_modules|site-packages)\//;

/** The pattern that matches just this path. */
export function literal(path: string): string {
  return path.replace(SPECIAL, '\\$&');
}

export function isGlob(word: string): boolean {
  return /[*?]|\{.*,.*\}/.test(word);
}

/** A pattern, taken from inside a folder. The project's root is '.'. */
export function within(folder: string, pattern: string): string {
  return folder === '.' ? pattern : `${literal(folder)}/${pattern}`;
}

/** A regular expression from a tool's settings. A malformed one matches nothing: the tool refuses it too. */
export function regexFrom(written: string): RegExp {
  try {
    return new RegExp(written);
  } catch {
    return /(?!)/;
  }
}

function anyOf(globs: string[]): (text: string) => boolean {
  if (globs.length === 0) return () => false;
  const joined = new RegExp(globs.map((glob) => picomatch.makeRe(glob, { dot: true }).source).join('|'));
  return (text) => joined.test(text);
}

/**
 * A test for whole paths; wildcards never reach into installed packages.
 * Most patterns are a path or a file name at any depth, and those are looked up without a scan of the path.
 */
export function patternMatcher(patterns: readonly string[]): (path: string) => boolean {
  const exact = new Set<string>();
  const names: string[] = [];
  const others: string[] = [];
  for (const pattern of patterns) {
    const path = pattern.replace(/\\(.)/g, '$1');
    if (literal(path) === pattern) exact.add(path);
    else if (/^\*\*\/[^/]+$/.test(pattern)) names.push(pattern.slice(3));
    // To picomatch, `test/**` also matches a file called test.
    else others.push(pattern.replace(/\/\*\*$/, '/**/*'));
  }
  const [hasName, hasPath] = [anyOf(names), anyOf(others)];
  return (path) =>
    exact.has(path) || ((hasName(path.slice(path.lastIndexOf('/') + 1)) || hasPath(path)) && !INSTALLED.test(path));
}
