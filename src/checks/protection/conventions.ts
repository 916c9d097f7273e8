import { patternMatcher } from './patterns.ts';

export const SCRIPT_EXTENSIONS = '{js,jsx,mjs,cjs,ts,tsx,mts,cts}';

export const CODE: RegExp = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs|rb|java|kt|php|c|cc|cpp|h|sh)$/;

export type Language = 'javascript' | 'python' | 'go' | 'rust' | 'other';

/** Files that are tests, or serve tests alone, wherever they are. */
export const TEST_FILES: Record<Language, string[]> = {
  javascript: [
    `**/*.{test,spec,test-d,spec-d}.${SCRIPT_EXTENSIONS}`,
    `**/*_test.${SCRIPT_EXTENSIONS}`,
    '**/{__tests__,__mocks__,__snapshots__,__fixtures__,__image_snapshots__}/**',
    '**/*.{snap,snapshot}',
  ],
  python: ['**/{test_*,*_test,conftest,tests}.py', '**/__snapshots__/**'],
  go: ['**/*_test.go'],
  rust: ['**/*.snap', '**/tests.rs'],
  other: ['**/*_{test,spec}.{rb,exs,dart,lua,c,cc,cpp,sh}', '**/*.bats', '**/*{Test,Tests}.{java,kt,cs,php,swift}'],
};

/** What `node --test` also runs when it is given no files. */
export const NODE_TEST_NAMES = '{test,test-*,*-test}.{js,mjs,cjs,ts,mts,cts}';

export const EXPECTED_OUTPUT: string[] = [
  '**/testdata/**',
  '**/*.{golden,expected}',
  '**/*.{approved,golden,expected}.{txt,json,html,xml,csv,png}',
];

export const MANIFESTS =
  '**/{package.json,pyproject.toml,setup.py,go.mod,Cargo.toml,pom.xml,build.gradle,build.gradle.kts}';

/** Folders that hold tests or their data when they lie beside a manifest or at the project's root. */
export const TEST_FOLDERS = '{test,tests,fixtures,golden,goldens,expected,test-data,test_data,src/test}';

/** Names of folders that are a suite if they hold tests. */
export const SUITE_NAME = /^(.*[-_.])?(tests?|specs?|e2e)$|^(__tests__|testing|testsuite|acceptance)$/;

/** Names of files and folders that may serve tests, or may be part of the product. */
export const SUPPORT_NAME =
  /^(test(ing|s|[-_.]?(utils?|helpers?|support|setup|lib|kit|cases))?|setup[-_.]?tests?|(vitest|jest|spec)[-_.](setup|helpers?)|mocks?|fakes?|stubs?|(test[-_.]?)?fixtures?|goldens?|snapshots|cassettes|expected([-_.].*)?|.*[-_.](mock|fixture)s?)$/i;

export const isTestName: (path: string) => boolean = patternMatcher(Object.values(TEST_FILES).flat());
