import { matcherFor } from '../../workspace/globs.ts';
import type { Adjustments, Protection, Role } from './model.ts';
import { patternMatcher } from './patterns.ts';

function chosenBy(globs: string[] = []): (path: string) => boolean {
  return globs.length === 0 ? (): boolean => false : matcherFor(globs);
}

export function rolesOf(protection: Protection, adjust: Adjustments): (path: string) => Role | null {
  const isEditable = chosenBy(adjust.editable);
  const isAdded = chosenBy(adjust.protect);
  const isTest = patternMatcher(protection.tests);
  const isConfig = patternMatcher(protection.config);
  const isMixed = patternMatcher(protection.mixed.map(({ pattern }) => pattern));
  // Configuration comes first, so that a setup file inside a test folder isn't taken for a test.
  return (path) => {
    if (path.startsWith('goals/') || isEditable(path)) return null;
    if (isConfig(path)) return 'config';
    if (isTest(path)) return 'test';
    if (isAdded(path)) return 'config';
    return isMixed(path) ? 'mixed' : null;
  };
}

const matchers = new WeakMap<object, (path: string) => boolean>();

/** The rules for mixed files that apply to a path. */
export function mixedRulesFor(protection: Protection, path: string): Protection['mixed'] {
  return protection.mixed.filter((rule) => {
    const matches = matchers.get(rule) ?? patternMatcher([rule.pattern]);
    matchers.set(rule, matches);
    return matches(path);
  });
}
