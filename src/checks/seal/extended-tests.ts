import { amended, type CheckResult, isMet } from '../run-check.ts';
import { passedIn } from './expectation.ts';
import { judgedRun, withEveryTest } from './judged-run.ts';
import type { Pass, Sealed } from './pass.ts';
import type { SealedCheck } from './seal.ts';
import { sealedTree } from './sealed-tree.ts';

/**
 * Coverage is often raised by adding tests to a file that was signed, and putting the file back loses them.
 * So once the signed tests have passed as signed, a number that fell short is read again with those files as left.
 */
export async function withExtendedTests(
  { site, seal, copy, left }: Pass,
  check: SealedCheck,
  { tree, result }: Sealed,
): Promise<CheckResult> {
  const { criterion, expected, roleOf } = check;
  // A ceiling, such as on time or on failures, would reward a test that was made to do less.
  if (!result.finding.number?.gap || criterion['at-most'] !== undefined || !expected) return result;
  const asPlainCheck = { ...check, criterion: { ...criterion, 'at-least': undefined } };
  if (!isMet(withEveryTest(asPlainCheck, amended(result, { verdict: 'met' })))) return result;

  const heard = new Set(expected.tests.map(({ source, file }) => source ?? file));
  const holdsTests = (path: string): boolean =>
    roleOf(path) !== 'config' && (heard.has(path) || /\.(rs|snap)$/.test(path));
  const opened: SealedCheck = { ...check, expected: null, roleOf: (path) => (holdsTests(path) ? null : roleOf(path)) };
  const extended = await sealedTree(site, opened, { signed: seal.snapshot, left }, 'added_kept');
  if (extended.tree === tree) return result;
  const again = await judgedRun(copy, opened, extended.tree);
  return isMet(again) && passedIn(again.report).length > passedIn(result.report).length ? again : result;
}
