import { listOf } from '../../goal/text.ts';
import { withSecondChance } from '../flakes.ts';
import { amended, type CheckResult, isMet } from '../run-check.ts';
import { isBound } from '../verdict.ts';
import { withComputedNames } from './computed-names.ts';
import { describeShortfall, passedIn, shortfallOf } from './expectation.ts';
import { overruledIn } from './overruled.ts';
import type { SealedCheck } from './seal.ts';
import type { SealedCopy, SealedResult } from './sealed-copy.ts';

export function refused(result: CheckResult, summary: string): CheckResult {
  return amended(result, { verdict: 'not_met', summary });
}

/** Runs a check in the copy, where a green exit code is not enough. */
export async function judgedRun(copy: SealedCopy, check: SealedCheck, tree: string): Promise<CheckResult> {
  const once = async (): Promise<CheckResult> => {
    const result = await copy.run(check, tree);
    if (!isMet(result)) return result;
    // Under these two the agent's own tests run beside the signed ones, and a new name must stand for a new test.
    const { replaces, 'new-tests': newTests } = check.criterion;
    const textAt = (path: string): Promise<string | null> => copy.textAt(path);
    const expected =
      replaces || newTests ? check.expected : await withComputedNames(check.expected, result.report, textAt);
    const judged = withEveryTest({ ...check, expected }, result);
    return isMet(judged) ? withoutSideEffects(copy, check, result) : judged;
  };
  return withSecondChance(await once(), once);
}

export function withEveryTest(check: SealedCheck, result: CheckResult): CheckResult {
  const { criterion, expected, flaky, roleOf, isTest, protection, overruled = [] } = check;
  const replaces = criterion.replaces !== undefined;
  const shortfall = shortfallOf(expected, result.report, {
    flaky,
    isExempt: (file: string): boolean => !replaces && (isTest(file) || file.endsWith('.rs')) && roleOf(file) === null,
    byNameAlone: replaces,
    failuresAllowed: replaces || isBound(criterion),
  });
  if (shortfall.length > 0) return { ...refused(result, describeShortfall(shortfall)), absent: shortfall };
  const ways = overruledIn(check, result).filter((way) => !overruled.includes(way));
  if (ways.length > 0) return { ...refused(result, listOf(ways, 3)), absent: ways };
  const ranNothing =
    protection.runsTests && check.wasRed && expected && !isBound(criterion) && passedIn(result.report).length === 0;
  return ranNothing && !result.finding.flaky ? refused(result, 'no test ran') : result;
}

/** A run that left marks which it did not leave at signing has to pass again with them in place. */
async function withoutSideEffects(copy: SealedCopy, check: SealedCheck, result: SealedResult): Promise<CheckResult> {
  const isNew = (path: string): boolean => !check.traces.includes(path);
  const [changed, created] = [result.traces.changed.filter(isNew), result.traces.created.filter(isNew)];
  const rewritten: string[] = [];
  for (const path of changed) if (await copy.hasRewritten(check, path)) rewritten.push(path);
  if (rewritten.length > 0) return refused(result, `the run rewrote ${listOf(rewritten, 3)}`);
  if (changed.length + created.length === 0) return result;
  const again = await copy.runAgain(check);
  return isMet(again) ? result : refused(again, `it passes only once, leaving ${listOf([...created, ...changed], 3)}`);
}
