import { posix } from 'node:path';
import { foldersAbove, isAtOrUnder } from '../../workspace/lent/places.ts';
import { CODE, isTestName, MANIFESTS, SUITE_NAME, SUPPORT_NAME, TEST_FOLDERS } from './conventions.ts';
import { follow } from './follow.ts';
import type { MixedFile, ProjectFiles } from './model.ts';
import { patternMatcher, within } from './patterns.ts';
import { Project } from './project.ts';
import { Search } from './search.ts';
import { protectNamedFiles } from './tools/named-files.ts';
import { ASSERTS, filesNamedIn } from './used-by-tests.ts';

/** The files of a repository around one of its subdirectories. Paths are from the repository's top. */
export interface OutsideFiles {
  prefix: string;
  paths: readonly string[];
  readText(path: string): string;
}

/** What a check rests on outside its project. */
export interface OutsideProtection {
  paths: string[];
  /** Patterns for files in the directories above the project, where a tool would also find a new one. */
  config: string[];
  mixed: MixedFile[];
}

const PARENT_PATH = /(?:\.\.\/)+[\w@./-]{1,200}/g;
const LEAVES_PROJECT = /(\bcd|--prefix|-C|--dir|--cwd|--root\w*)[ =]+["']?\.\./;
const SUPPORT_PACKAGE = /test|mock|fixture|assert|matcher|preset|config/i;

/**
 * Follows a command, and the protected files of its project, into the rest of the repository. Root configuration,
 * shared test directories and what only tests use are protected. The source of sibling packages is not.
 */
export async function findOutsideProtection(
  command: string,
  inside: ProjectFiles,
  isProtectedInside: (path: string) => boolean,
  outside: OutsideFiles,
): Promise<OutsideProtection> {
  const { prefix } = outside;
  const search = new Search(new Project(mergeFiles(inside, outside)), follow);
  await search.shell(command, { folder: prefix, judges: true });
  await protectNamedFiles(search);
  if (search.languages.has('python')) search.config.add('**/conftest.py');

  const { project } = search;
  const ancestors = foldersAbove(prefix);
  const manifests = outside.paths.filter(patternMatcher([MANIFESTS]));
  const packages = new Set(manifests.map((path) => posix.dirname(path)).filter((it) => !ancestors.includes(it)));
  const isInSibling = (path: string): boolean => foldersAbove(path).some((directory) => packages.has(directory));
  const runsTests = search.languages.size > 0 || search.isHandWritten;
  const runsSiblings = LEAVES_PROJECT.test(command) || [...search.mixed.keys()].some(isInSibling);
  const patterns = [...search.config, ...search.tests];
  const isConfig = patternMatcher(patterns);
  const isNamedConfig = patternMatcher(patterns.filter((pattern) => !pattern.startsWith('**/')));
  const isSharedFixture = patternMatcher(ancestors.map((directory) => within(directory, `${TEST_FOLDERS}/**`)));
  const found = new Set(
    outside.paths.filter((path) => {
      if (runsSiblings) return isConfig(path) || (runsTests && hasSupportName(path));
      if (ancestors.includes(posix.dirname(path))) return isConfig(path);
      return (isNamedConfig(path) && !isInSibling(path)) || (runsTests && isSharedFixture(path) && !isTestName(path));
    }),
  );

  const isUsedByProduct = async (word: string): Promise<boolean> =>
    (await inside.holding([word])).some((path) => CODE.test(path) && !isProtectedInside(path));
  const isSupport = async (path: string): Promise<boolean> => {
    if (hasSupportName(path) || (CODE.test(path) && ASSERTS.test(await project.text(path)))) return true;
    const isSource = isInSibling(path) || /(^|\/)(src|lib)\//.test(path) || manifests.includes(path);
    return !isSource && !(await isUsedByProduct(posix.parse(path).name));
  };
  const supportPackages = new Map<string, string>();
  for (const manifest of manifests.filter((path) => path.endsWith('/package.json') && isInSibling(path))) {
    const { name, main = 'index.js' } = await project.settings(manifest);
    const directory = posix.dirname(manifest);
    const entry = await project.text(posix.join(directory, String(main)));
    if (typeof name === 'string' && (SUPPORT_PACKAGE.test(name) || ASSERTS.test(entry)))
      supportPackages.set(name, directory);
  }

  const examined = new Set<string>();
  const protectedInside = inside.paths.filter(isProtectedInside).map((path) => `${prefix}/${path}`);
  const pending = [...protectedInside, ...found].filter(isReadable);
  const protect = (path: string): void => {
    if (!found.has(path) && isReadable(path)) pending.push(path);
    found.add(path);
  };
  const protectUnder = (directory: string): void => {
    for (const path of outside.paths) if (isAtOrUnder(path, directory)) protect(path);
  };
  const examine = async (file: string, text: string): Promise<void> => {
    const relative = (text.match(PARENT_PATH) ?? []).flatMap((path) =>
      [posix.dirname(file), prefix].map((directory) => posix.join(directory, path, '.').replace(/\/$/, '')),
    );
    for (const path of [...filesNamedIn(search, file, text), ...relative]) {
      if (isAtOrUnder(path, prefix) || ancestors.includes(path) || examined.has(path)) continue;
      examined.add(path);
      if (project.hasFolder(path) && hasSupportName(path)) protectUnder(path);
      else if (project.has(path) && (await isSupport(path))) protect(path);
    }
    for (const [name, directory] of supportPackages) {
      if (![...`'"/`].some((end) => text.includes(name + end))) continue;
      supportPackages.delete(name);
      if (!(await isUsedByProduct(name))) protectUnder(directory);
    }
  };
  await project.preload(pending);
  await examine(`${prefix}/_`, command);
  for (const file of pending) if (!file.endsWith('/package.json')) await examine(file, await project.text(file));

  const mixed = [...search.mixed].map(([pattern, keys]) => ({ pattern, keys: [...keys.values()] }));
  const isMixed = patternMatcher(mixed.map(({ pattern }) => pattern));
  const mixedPaths = outside.paths.filter((path) => isMixed(path) && runsSiblings);
  return { paths: [...found, ...mixedPaths], config: [...search.config], mixed };
}

function isReadable(path: string): boolean {
  return CODE.test(path) || /(config|rc)[^/]*$|Makefile$/.test(path);
}

function hasSupportName(path: string): boolean {
  const names = path.split('/').map((name) => name.replace(/\.\w+$/, ''));
  return isTestName(path) || names.some((name) => SUITE_NAME.test(name) || SUPPORT_NAME.test(name));
}

function mergeFiles(inside: ProjectFiles, { prefix, paths, readText }: OutsideFiles): ProjectFiles {
  const addPrefix = (list: readonly string[]): string[] => list.map((path) => `${prefix}/${path}`);
  return {
    paths: [...addPrefix(inside.paths), ...paths],
    links: addPrefix(inside.links),
    async texts(requested: readonly string[]): Promise<string[]> {
      const own = requested.filter((path) => isAtOrUnder(path, prefix));
      const texts = await inside.texts(own.map((path) => path.slice(prefix.length + 1)));
      const textByPath = new Map(own.map((path, index) => [path, texts[index]]));
      return requested.map((path) => textByPath.get(path) ?? readText(path));
    },
    holding: async (words: readonly string[]): Promise<string[]> => addPrefix(await inside.holding(words)),
  };
}
