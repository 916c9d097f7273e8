import { posix } from 'node:path';
import { CODE, isTestName } from './conventions.ts';
import { literal, patternMatcher } from './patterns.ts';
import type { Search } from './search.ts';
import { upFrom } from './shell/call.ts';
import { resolveModule } from './tools/named-files.ts';

const DATA = /\.(jsonl?|ndjson|[ct]sv|txt|ya?ml|xml|dat|bin|out)$/;
const LOADS_FILES = new RegExp(`${CODE.source}|\\.(html|toml|cfg)$|(^|/)(package\\.json|Makefile|Dockerfile)$`);
/** Files that a test may well read because they are the work. */
const MAY_BE_THE_WORK =
  /(^|\/)(\.|(src|lib|app|bin|public|static|assets|docs?|locales?|i18n|migrations|templates|index|main|cli|__init__)\b)|config|settings|package|lock|schema|openapi|swagger|manifest|requirements|version|compose/i;
/** A check of an invariant, such as `assert(km > 0)`, does not make a file a test's helper. */
export const ASSERTS: RegExp =
  /['"](node:test|vitest|chai|@jest\/globals)['"]|\bassert(['"]\))?\.(equal|deep|strict|throws|rejects|match)|\bexpect\([^\n]{0,200}\)\.to|^(import|from) (pytest|unittest)\b|^def (assert|expect)_/m;
/** A string that could be a path, or a path that is joined from several: `'..', 'data', 'a.csv'` or `"data" / "a.csv"`. */
const PATH = /(?<=['"`])[\w./-]{1,200}(?:['"`]\s{0,9}[,/]\s{0,9}['"`][\w./-]{1,200}){0,6}(?=['"`])/g;
const PYTHON_IMPORT = /^[ \t]*(?:import ([\w.]+)|from ([\w.]+) import \(?(\w+))/gm;

/**
 * Data and helpers that no convention names. A file is one only if a test uses it beside some other code, and nothing
 * but tests and documents mentions it. In doubt it stays open, since protecting the code under test blocks all work.
 */
export async function protectUsedByTests(search: Search): Promise<void> {
  const { project, tests, config } = search;
  const [isTest, isConfig] = [patternMatcher([...tests]), patternMatcher([...config])];
  const isOpen = (path: string): boolean => !isTest(path) && !isConfig(path);
  const testCode = project.paths.filter((path) => CODE.test(path) && isTest(path) && !/fixtures?_*\//.test(path));
  await project.preload(testCode);
  const subjects = new Set(testCode.map((path) => stemOf(path).replace(/^test[-_]|[-_](test|spec)$/, '')));

  const candidates = new Set<string>();
  for (const test of testCode) {
    const used = filesNamedIn(search, test, await project.text(test)).filter(isOpen);
    const code = used.filter((path) => CODE.test(path));
    // A Go test is in the package of its subject, and imports nothing.
    const hasSubject = (path: string): boolean => test.endsWith('.go') || code.some((other) => other !== path);
    for (const path of used) {
      const isBeside = posix.dirname(path) === posix.dirname(test) && isTestName(test) && DATA.test(path);
      const isOwn = DATA.test(path) || (CODE.test(path) && !subjects.has(stemOf(path)));
      if (isOwn && hasSubject(path) && !MAY_BE_THE_WORK.test(isBeside ? posix.basename(path) : path))
        candidates.add(path);
    }
  }
  await project.preload([...candidates].filter((path) => CODE.test(path)));
  for (const path of candidates)
    if (CODE.test(path) && !ASSERTS.test(await project.text(path))) candidates.delete(path);
  if (candidates.size === 0) return;

  const holders = await project.holding([...candidates].flatMap(signsOf));
  const others = holders.filter((path) => isOpen(path) && !candidates.has(path) && LOADS_FILES.test(path));
  await project.preload(others);
  const product = (await Promise.all(others.map((path) => project.text(path)))).join('\n');
  for (const path of candidates) if (!signsOf(path).some((sign) => product.includes(sign))) tests.add(literal(path));
}

/** What a file that uses this one would hold. Data may be found by its folder, under a name that is computed. */
function signsOf(path: string): string[] {
  const [stem, folder] = [stemOf(path), posix.basename(posix.dirname(path))];
  if (path.endsWith('.py')) return [stem];
  const inStrings = (name: string): string[] => [...`'"\``].flatMap((quote) => [name + quote, `${quote}${name}/`]);
  if (CODE.test(path)) return [`/${stem}.`, ...inStrings(`/${stem}`)];
  return [
    posix.basename(path),
    ...inStrings(`/${stem}`),
    ...(folder === '.' ? [] : [`/${folder}/`, ...inStrings(folder)]),
  ];
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/\..*/, '');
}

export function filesNamedIn(search: Search, file: string, text: string): string[] {
  const paths = (text.match(PATH) ?? []).flatMap((joined) => {
    const steps = joined.split(/['"`][^'"`]+['"`]/);
    // The last strings may be other arguments, such as 'utf8'.
    return steps
      .map((_, at) =>
        steps
          .slice(0, at + 1)
          .join('/')
          .replace(/^\//, ''),
      )
      .filter((path) => /[./]/.test(path));
  });
  const imports = file.endsWith('.py') ? [...text.matchAll(PYTHON_IMPORT)] : [];
  const modules = imports.flatMap(([, whole, from, name]) => (whole ? [whole] : [from ?? '', `${from}.${name}`]));
  const folders = upFrom(posix.dirname(file));
  const find = (name: string, suffixes?: string[], also: string[] = []): string | [] =>
    [...folders, ...also].map((folder) => resolveModule(search, folder, name, suffixes)).find(Boolean) ?? [];
  return [
    ...[...new Set(paths)].flatMap((path) => find(path)),
    ...modules.flatMap((name) => find(name.replace(/^\.+/, '').replaceAll('.', '/'), ['.py', '/__init__.py'], ['src'])),
  ];
}
