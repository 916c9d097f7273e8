import { listOf, oneLine } from '../../goal/text.ts';
import { isAtOrUnder } from '../../workspace/lent/places.ts';
import { amended, type CheckResult } from '../run-check.ts';
import { firstFew } from '../test-names.ts';
import { ignoredSinceSigning } from './borrowed.ts';
import type { Pass } from './pass.ts';
import type { SealedCheck } from './seal.ts';
import { describeStaleOutputs } from './stale-output.ts';

const BUILT = 'If a build makes them, a person must add that build to the check';
const HIDDEN = '`git check-ignore -v` or `git ls-files -v` says why; have git track them';
const DROPPED = 'no test file changed, so the code under test drops, renames or ends them';
const ASKS_GIT =
  'the check calls git, which here has no remotes and takes the signed tests for committed. ' +
  'If that part fails, a person must give it a criterion of its own';

export function masked(result: CheckResult, files: string[]): CheckResult {
  const summary = oneLine(`masked: green as left, but not as signed (${result.finding.summary})`, 900);
  return amended(result, { verdict: 'not_met', summary, masked: firstFew(files) });
}

/** A sealed run that failed, with each way in which it differed from the green one, and the way out. */
export async function explained(
  { site, seal, borrowed, hidden, staleOutputs }: Pass,
  { protection, criterion }: SealedCheck,
  result: CheckResult,
  restored: string[],
): Promise<CheckResult> {
  const stale = staleOutputs.map(({ path }) => path);
  const ignored = [...borrowed.withheld, ...(await ignoredSinceSigning(site, seal))].filter(
    (path) => !stale.some((output) => isAtOrUnder(path, output)),
  );
  const files = [...restored, ...hidden, ...ignored, ...stale];
  const { summary, failing = [] } = result.finding;
  const causes = [
    summary,
    restored.length > 0 && `put back or left out: ${listOf(restored, 4)}`,
    hidden.length > 0 && `a commit would leave out ${listOf(hidden, 4)}. ${HIDDEN}`,
    ignored.length > 0 && `ignored files count only as signed: ${listOf(ignored, 4)}. ${BUILT}`,
    stale.length > 0 && describeStaleOutputs(site, criterion.run, staleOutputs),
    result.absent && !result.overrulings?.length && files.length === 0 && DROPPED,
    protection.programs.includes('git') && !result.absent && failing.length === 0 && ASKS_GIT,
  ];
  return masked(amended(result, { summary: causes.filter(Boolean).join('; ') }), files);
}
