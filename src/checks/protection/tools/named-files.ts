import { posix } from 'node:path';
import { isGlob, literal, patternMatcher, regexFrom, within } from '../patterns.ts';
import type { Search } from '../search.ts';
import { pathOf } from '../shell/call.ts';

const SUFFIXES = ['', '.js', '.ts', '.mjs', '.cjs', '.mts', '.tsx', '.json', '/index.js', '/index.ts'];
const READABLE = /(\.([cm]?[jt]s|jsonc?|ya?ml)|\/?\.\w+rc)$/;

/** Settings of Vitest, Jest and Mocha that name code to run around the tests. */
const SETUP_KEYS = new Set(
  `setupFiles setupFilesAfterEnv globalSetup globalTeardown testEnvironment environment reporters reporter runner
  testRunner testResultsProcessor testSequencer resolver preset transform snapshotSerializers snapshotResolver
  require file loader`.split(/\s+/),
);
/** Settings that name more configuration. */
const CONFIG_KEYS = new Set(['extends', 'references', 'projects', 'workspace']);
const TEST_GLOB_KEYS = /(^|\.)(test\.include|testMatch|spec)$/;

const TOKEN =
  /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|(["'`])((?:\\.|(?!\1)[^\\\n]){0,500})\1(\s*:)?|([\w$]+)(\s*:)?|[{}[\](),;]/g;

interface Mention {
  /** The keys that lead to it; `import` for an import. */
  keys: string[];
  value: string;
}

/** The strings in JavaScript or JSON, each with the keys that it stands under. Nothing is run. */
export function mentionsIn(text: string): Mention[] {
  const mentions: Mention[] = [];
  const keys: string[] = [''];
  let previous: string[] = [];
  for (const [token, , string, quotedColon, name, colon] of text.matchAll(TOKEN)) {
    if (quotedColon || colon) keys[keys.length - 1] = string ?? name ?? '';
    else if (string !== undefined) {
      const isImport = /\b(from|import|import \(|require \()$/.test(previous.join(' '));
      mentions.push({ keys: isImport ? ['import'] : keys.slice(-20).filter(Boolean), value: string });
    } else if (/^[{[(]$/.test(token)) keys.push('');
    else if (/^[}\])]$/.test(token)) keys.length = Math.max(1, keys.length - 1);
    else if (/^[,;]$/.test(token)) keys[keys.length - 1] = '';
    previous = [...previous.slice(-1), token];
  }
  return mentions;
}

/** The existing file that a module's name stands for. */
export function resolveModule(search: Search, folder: string, name: string, suffixes = SUFFIXES): string | undefined {
  const path = pathOf(folder, name);
  if (path === null) return undefined;
  const candidates = [...suffixes.map((suffix) => posix.join(`${path}${suffix}`)), path.replace(/js(x?)$/, 'ts$1')];
  return candidates.find((each) => search.project.has(each));
}

/** Protects a module that a tool loads, if it is the project's own and not an installed one. */
export function protectModule(search: Search, folder: string, name: string, suffixes = SUFFIXES): void {
  const path = resolveModule(search, folder, name, suffixes);
  // A manifest that is given as configuration stays a mixed file.
  if (path === undefined || /(^|\/)(package\.json|pyproject\.toml|setup\.cfg)$/.test(path)) return;
  search.config.add(literal(path));
}

/** Reads protected configuration for the files that it names, and those for theirs. */
export async function protectNamedFiles(search: Search): Promise<void> {
  const manifests = [...search.mixed].filter(([, keys]) => keys.has('["jest"]') || keys.has('["mocha"]'));
  for (const path of search.project.matching(manifests.map(([pattern]) => pattern))) {
    const { jest, mocha } = await search.project.settings(path);
    for (const mention of mentionsIn(JSON.stringify([jest, mocha]))) protectMention(search, path, mention);
  }
  for (let known = 0; known < search.config.size; ) {
    const added = [...search.config].slice(known);
    known = search.config.size;
    for (const path of search.project.paths.filter(patternMatcher(added))) {
      // A fixture's configuration belongs to the fixture.
      if (!READABLE.test(path) || /fixtures?_*\//.test(path) || !search.isFirst('read', path)) continue;
      const text = /\.ya?ml$/.test(path)
        ? JSON.stringify(await search.project.settings(path))
        : await search.project.text(path);
      for (const mention of mentionsIn(text)) protectMention(search, path, mention);
    }
  }
}

function protectMention(search: Search, file: string, { keys, value }: Mention): void {
  const folder = posix.dirname(file);
  const name = value.replace(/^(<rootDir>|\$\{[^}]*\})\/?/, './');
  const isConfigFile = /config|rc\b|preset|package\.json|workspace/i.test(posix.basename(file));
  if (keys.at(-1) === 'import') {
    // A setup file or a script imports the product, and configuration sometimes does.
    const target = name.startsWith('.') ? resolveModule(search, folder, name) : undefined;
    if (target && isConfigFile && !/(^|\/)(src|lib)\//.test(posix.relative(folder, target)))
      protectModule(search, '.', target);
  } else if (!isConfigFile) return;
  else if (TEST_GLOB_KEYS.test(keys.join('.'))) {
    const glob = pathOf('.', name);
    if (glob && !name.startsWith('!')) search.tests.add(within(folder, glob));
  } else if (keys.at(-1) === 'testRegex') protectByRegex(search, value);
  else if (keys.slice(-2).some((key) => SETUP_KEYS.has(key))) {
    // Without a slash or a dot, it names an installed package.
    if (/[./]/.test(name)) protectModule(search, folder, name);
  } else if (CONFIG_KEYS.has(keys.filter((key) => key !== 'path').at(-1) ?? '')) {
    const base = pathOf(folder, name);
    if (keys.includes('references')) protectModule(search, folder, name, ['', '/tsconfig.json']);
    else if (base && search.tools.has('vitest') && (isGlob(base) || search.project.hasFolder(base))) {
      search.config.add(/config/.test(posix.basename(base)) ? base : `${base}/vite.config.*`);
    } else if (/[./]/.test(name)) protectModule(search, folder, name);
  }
}

function protectByRegex(search: Search, written: string): void {
  const regex = regexFrom(written.replaceAll('\\\\', '\\'));
  for (const path of search.project.paths) if (regex.test(`/${path}`)) search.tests.add(literal(path));
}
