import { getCommandAfterTests } from './protection/test-step.ts';
import { amended, type Check, type CheckPlace, type CheckResult, isMet, runCheck } from './run-check.ts';
import { projectFiles } from './seal/draft.ts';
import type { Site } from './site.ts';

const MAX_RETRY_COUNT = 2;

/**
 * Runs `check`, and excuses a failure of tests listed under `flaky` only once the rest of the command has passed.
 * `signedSnapshot` holds the scripts that the command calls.
 */
export async function runCheckAllowingFlakyTests(
  site: Site,
  signedSnapshot: string,
  check: Check,
  place: CheckPlace,
): Promise<CheckResult> {
  let result = await runCheck(check, place);
  if (!hasOnlyFlakyFailures(result)) return result;
  const { summary, flaky } = result.finding;
  const remainder = await getCommandAfterTests(check.criterion.run, await projectFiles(site, signedSnapshot));
  if (remainder === '') return amended(result, { verdict: 'met' });
  if (remainder !== null) {
    const rest = await runCheck({ ...check, criterion: { ...check.criterion, run: remainder }, flaky: [] }, place);
    if (isMet(rest)) return amended(result, { verdict: 'met' });
    const failure = `the steps after the tests failed: ${rest.finding.summary}`;
    return amended({ ...rest, report: result.report }, { summary: failure, flaky });
  }

  for (let retry = 0; retry < MAX_RETRY_COUNT && hasOnlyFlakyFailures(result); retry++) {
    result = await runCheck(check, place);
  }
  if (!hasOnlyFlakyFailures(result)) return amended(result, { flaky });
  const advice = 'make the test runner, with no fail-fast or coverage option, a criterion of its own';
  return amended(result, {
    summary: `${summary}, in ${MAX_RETRY_COUNT + 1} runs. That may hide or skip another step of the command: ${advice}`,
  });
}

function hasOnlyFlakyFailures({ finding }: CheckResult): boolean {
  return finding.verdict === 'unverified' && finding.flaky !== undefined;
}
