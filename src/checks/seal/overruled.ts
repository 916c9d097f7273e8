import type { CheckResult } from '../run-check.ts';
import type { SealedCheck } from './seal.ts';

const NOT_OURS = /^\.\.\/|(^|\/)(node_modules|site-packages)\//;

/** Where the code under test, and not the test, had the last word. One line for each pair of files. */
export function overruledIn({ roleOf, holdout }: SealedCheck, { overrulings = [] }: CheckResult): string[] {
  const isSigned = (path: string): boolean =>
    roleOf(path) !== null || (holdout !== null && path.startsWith('holdout/'));
  return overrulings.flatMap((way) => {
    if ('replaced' in way) return `${way.replaced} was replaced while the tests ran`;
    if (isSigned(way.by) || NOT_OURS.test(way.by)) return [];
    if ('shadows' in way) return `${way.by} stands in for the standard module ${way.shadows}`;
    return !NOT_OURS.test(way.judge) && isSigned(way.judge) ? `${way.by} ended or skipped ${way.judge}` : [];
  });
}
