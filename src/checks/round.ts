import type { Contract } from '../goal/contract/contract.ts';
import { sealedEarly } from '../goal/contract/facts.ts';
import type { CheckIsolation } from '../goal/machine/events.ts';
import { withSecondChance } from './flakes.ts';
import { runCheckAllowingFlakyTests } from './flaky-tests.ts';
import { amended, type CheckResult, isMet } from './run-check.ts';
import { hasNewTests } from './seal/new-tests.ts';
import { type Seal, type SealedCheck, sealedChecks } from './seal/seal.ts';
import { sealingPass } from './seal/sealing-pass.ts';
import { explainUnbuiltOutput } from './seal/stale-output.ts';
import { inPlace, type Site, sandboxAt } from './site.ts';

export interface Round {
  results: CheckResult[];
  /** The workspace after the checks, which may write files. It is what was sealed. */
  left: string;
}

export function isolationAt(site: Site): CheckIsolation {
  const sandbox = sandboxAt(site);
  return {
    sandbox: sandbox?.name ?? null,
    copy: sandbox?.canMount ? 'mounted' : 'relocated',
    ...(sandbox?.canIsolateNetwork === false && { isNetworkOpen: true }),
  };
}

/** Runs every check as the agent left things and then, only if all are green, as they were signed. */
export async function runRound(
  site: Site,
  seal: Seal,
  snapshot: string,
  { wasGreen = [], areOthersMet = true }: { wasGreen?: readonly string[]; areOthersMet?: boolean } = {},
): Promise<Round> {
  const asLeft = await runInPlace(site, seal, snapshot, wasGreen);
  const left = await site.snapshots.take();
  const checks = sealedChecks(site.contract, seal);
  const isAllGreen = areOthersMet && [...asLeft.values()].every(isMet);
  const early = readyEarly(site.contract, (id) => (asLeft.get(id)?.finding.verdict ?? 'met') === 'met');
  const toSeal = checks.filter(
    ({ criterion }) => !site.signal?.aborted && (isAllGreen || early.includes(criterion.id)),
  );
  const runSealed = (): Promise<CheckResult[]> =>
    sealingPass(site, seal, left, async ({ criterion }) => asLeft.get(criterion.id), toSeal);
  const isIsolated = toSeal.length > 0 && isolationAt(site).copy === 'mounted';
  const sealed = await (isIsolated && site.wrapIsolatedRun ? site.wrapIsolatedRun(runSealed) : runSealed());
  const resultOf = (check: SealedCheck): CheckResult =>
    sealed[toSeal.indexOf(check)] ?? asLeft.get(check.criterion.id) ?? heldBack(check);
  return { results: checks.map(resultOf), left };
}

/** Nothing goes outward on a result that might be masked, and a horizon is red for months, so these do not wait. */
function readyEarly(contract: Contract, isGreen: (id: string) => boolean): string[] {
  const reached = (contract.milestones ?? []).flatMap(({ criteria = [] }) => (criteria.every(isGreen) ? criteria : []));
  return [...sealedEarly(contract).filter(isGreen), ...reached];
}

/** One after another, since checks may share files and ports. Those with a holdout never run in place. */
export async function runInPlace(
  site: Site,
  seal: Seal,
  snapshot: string,
  wasGreen: readonly string[] = [],
): Promise<Map<string, CheckResult>> {
  const results = new Map<string, CheckResult>();
  const place = inPlace(site);
  for (const check of sealedChecks(site.contract, seal).filter(({ holdout }) => !holdout)) {
    if (site.signal?.aborted) break;
    const { id, 'new-tests': needsNewTests } = check.criterion;
    site.watch({ type: 'check_started', criterion: id, sealed: false });
    const runOnce = (): Promise<CheckResult> => runCheckAllowingFlakyTests(site, seal.snapshot, check, place);
    let result = await runOnce();
    if (wasGreen.includes(id)) result = await withSecondChance(result, runOnce);
    if (needsNewTests && isMet(result) && !(await hasNewTests(site, seal, check, snapshot))) {
      result = amended(result, { verdict: 'not_met', summary: 'it passes, but no test has been added' });
    }
    if (snapshot !== seal.snapshot) result = await explainUnbuiltOutput(site, seal, check, snapshot, result);
    results.set(id, result);
    site.watch({ type: 'check_finished', finding: result.finding });
  }
  return results;
}

function heldBack({ criterion }: SealedCheck): CheckResult {
  const summary = 'held out: it runs once the others pass';
  return {
    finding: { criterion: criterion.id, verdict: 'unverified', summary, skipped: true },
    output: '',
    report: null,
  };
}
