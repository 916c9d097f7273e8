import { posix } from 'node:path';
import {
  CODE,
  EXPECTED_OUTPUT,
  isTestName,
  type Language,
  MANIFESTS,
  SUITE_NAME,
  SUPPORT_NAME,
  TEST_FILES,
  TEST_FOLDERS,
} from './conventions.ts';
import { literal, patternMatcher, within } from './patterns.ts';
import type { Project } from './project.ts';
import type { Search } from './search.ts';
import { upFrom } from './shell/call.ts';

const RELATIVE_PATH = /(?<=["'`])\.\.?\/[^"'`\n]*/g;
/** Bounds the reading that one doubtful name can cost. */
const MOST_NEIGHBOURS = 300;

/** Adds what convention says are tests, in the languages that the command reaches. */
export async function protectTestFiles(search: Search): Promise<void> {
  const { project, tests } = search;
  const languages = search.isHandWritten ? (Object.keys(TEST_FILES) as Language[]) : [...search.languages];
  if (languages.length === 0) return;
  const names = languages.flatMap((language) => TEST_FILES[language]);
  for (const pattern of [...names, ...EXPECTED_OUTPUT]) tests.add(pattern);

  const isInSuite = (path: string): boolean => /(^|\/)(tests?|testdata|fixtures)\//.test(path);
  const homes = project.matching([MANIFESTS]).filter((path) => !isInSuite(path));
  for (const home of ['.', ...homes.map((path) => posix.dirname(path))]) tests.add(within(home, `${TEST_FOLDERS}/**`));

  const isKnown = patternMatcher([...tests]);
  // Go keeps tests beside the code, so there a folder that holds tests is no suite.
  const files = project.matching(names).filter((path) => !path.endsWith('.go'));
  const holderOf = (path: string): string[] =>
    upFrom(posix.dirname(path))
      .filter((folder) => SUITE_NAME.test(posix.basename(folder)))
      .slice(0, 1);
  for (const folder of new Set(files.flatMap(holderOf))) {
    if (!isKnown(`${folder}/_`) && isSuite(project, folder, files)) tests.add(within(folder, '**'));
  }
  await protectSupport(search);
}

/** A folder with a suite's name is product if it lies among the source, has its own, or holds code beside its test. */
function isSuite(project: Project, folder: string, testFiles: string[]): boolean {
  if (project.hasFolder(`${folder}/src`)) return false;
  if (/(^|\/)tests?$/.test(folder)) return true;
  if (/(^|\/)(src|lib|app)\//.test(folder)) return false;
  const hasSubject = (path: string): boolean =>
    /\.(test|spec)\./.test(path) && project.has(path.replace(/\.(test|spec)\./, '.'));
  return folder.endsWith('tests') || !testFiles.some((path) => path.startsWith(`${folder}/`) && hasSubject(path));
}

/** Helpers, mocks and fixtures among the source: named so, used by a test, and not used by the product around them. */
async function protectSupport({ project, tests, config }: Search): Promise<void> {
  const isProtected = patternMatcher([...tests, ...config]);
  const open = project.paths.filter((path) => !isProtected(path) && !path.includes('node_modules/'));
  const stem = (path: string): string => posix.basename(path).replace(/\.\w+$/, '');
  const named = open.map((path) => upFrom(path).findLast((each) => SUPPORT_NAME.test(stem(each))));
  const product = open.filter((path, index) => !named[index] && CODE.test(path));
  const testCode = project.paths.filter((path) => isProtected(path) && CODE.test(path));

  for (const candidate of new Set(named.filter((each) => each !== undefined))) {
    const inside = open.filter((_path, index) => named[index] === candidate);
    const word = stem(candidate).replace(/[^\w-]/g, '.');
    const mention = new RegExp(`[/"'\`]${word}[/."'\`]|^\\s*(from|import|use|(pub )?mod) [^\\n'"]*\\b${word}\\b`, 'm');
    const isUsedBy = async (paths: string[]): Promise<boolean> => {
      const neighbours = nearestTo(candidate, paths);
      await project.preload(neighbours);
      for (const path of neighbours) {
        const leadsHere = (relative: string): boolean =>
          posix.join(path, '..', relative).startsWith(candidate.replace(/\.\w+$/, ''));
        const text = (await project.text(path)).replace(RELATIVE_PATH, (relative) =>
          leadsHere(relative) ? relative : '',
        );
        if (mention.test(text)) return true;
      }
      return false;
    };
    // Code with a name from the problem's domain may be a library's entry point that only its tests import.
    const isDoubtful = inside.some((path) => CODE.test(path)) && !/mock|fake|stub|^test[-_.]?[uhslk]|setup/i.test(word);
    const hasTestBeside = testCode.some((path) => isTestName(path) && posix.dirname(path) === posix.dirname(candidate));
    const isTestedItself = testCode.some(
      (path) => isTestName(path) && new RegExp(`(^|[/_])${word}([/.]|_test)`).test(path),
    );
    if ((isDoubtful && !hasTestBeside) || isTestedItself || !(await isUsedBy(testCode)) || (await isUsedBy(product)))
      continue;
    tests.add(project.has(candidate) ? literal(candidate) : within(candidate, '**'));
  }
}

function nearestTo(candidate: string, paths: string[]): string[] {
  const ordered = upFrom(posix.dirname(candidate)).flatMap((folder) =>
    paths.filter((path) => folder === '.' || path.startsWith(`${folder}/`)),
  );
  return [...new Set(ordered)].slice(0, MOST_NEIGHBOURS);
}
