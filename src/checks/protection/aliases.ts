import { posix } from 'node:path';
import { EXPECTED_OUTPUT, isTestName } from './conventions.ts';
import { isTable } from './parts/formats.ts';
import { literal, patternMatcher } from './patterns.ts';
import type { Search } from './search.ts';

/** A link that is put back still shows what was written at its far end. */
export async function protectLinkTargets({ project, tests, config }: Search): Promise<void> {
  if (project.links.length === 0) return;
  const [isConfig, isTest, isExpected] = [[...config], [...tests], EXPECTED_OUTPUT].map(patternMatcher);
  for (const link of project.links) {
    // Any other link in a test folder may be how the tests reach the product.
    const role = isConfig?.(link) ? config : isTest?.(link) && (isTestName(link) || isExpected?.(link)) && tests;
    const seen = new Set<string>();
    for (let path = link; role && project.links.includes(path) && !seen.has(path); ) {
      seen.add(path);
      path = posix.join(posix.dirname(path), await project.text(path));
      if (project.has(path)) role.add(literal(path));
    }
  }
}

/** An entry of `imports` in package.json could be pointed from a signed helper to a lax one. */
export async function protectImportAliases(search: Search): Promise<void> {
  const { project, tests } = search;
  if (!search.languages.has('javascript') && !search.isHandWritten) return;
  const isTest = patternMatcher([...tests]);
  const targetsOf = (value: unknown): string[] =>
    typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(targetsOf);
  for (const manifest of project.matching(['**/package.json']).filter((path) => !isTest(path))) {
    const { imports } = await project.settings(manifest);
    for (const [alias, value] of Object.entries(isTable(imports) ? imports : {})) {
      if (targetsOf(value).some((target) => isTest(posix.join(manifest, '..', target))))
        search.protectKeys(literal(manifest), [['imports', alias]]);
    }
  }
}
