import { type CheckResult, isMet } from '../run-check.ts';
import type { Site } from '../site.ts';
import { inspectBorrowed } from './borrowed.ts';
import { judgedRun } from './judged-run.ts';
import { type Seal, type SealedCheck, sealedChecks } from './seal.ts';
import { SealedCopy } from './sealed-copy.ts';
import { sealedTree } from './sealed-tree.ts';
import { sealingPass } from './sealing-pass.ts';

/** The sealing pass, where nobody has yet seen the checks pass as left. No command runs in the working tree. */
export async function recheck(site: Site, seal: Seal, left: string): Promise<CheckResult[]> {
  const results: CheckResult[] = [];
  const checks = sealedChecks(site.contract, seal);
  const resultsAsLeft = new Map<string, CheckResult>();
  const getResultAsLeft = async (check: SealedCheck, copy?: SealedCopy): Promise<CheckResult> => {
    const result = resultsAsLeft.get(check.criterion.id) ?? (await runAsLeft(site, seal, check, left, copy));
    resultsAsLeft.set(check.criterion.id, result);
    return result;
  };
  for (const sealed of await sealingPass(site, seal, left, getResultAsLeft)) {
    const check = checks.find(({ criterion }) => criterion.id === sealed.finding.criterion) as SealedCheck;
    const { restored } = await sealedTree(site, check, { signed: seal.snapshot, left }, 'as_signed');
    const isSettled = check.holdout || (isMet(sealed) && restored.length === 0);
    const asLeft = isSettled ? sealed : await getResultAsLeft(check);
    results.push(isMet(asLeft) || sealed.finding.needsApproval ? sealed : asLeft);
  }
  return results;
}

async function runAsLeft(
  site: Site,
  seal: Seal,
  check: SealedCheck,
  left: string,
  openCopy?: SealedCopy,
): Promise<CheckResult> {
  const runIn = (copy: SealedCopy): Promise<CheckResult> => judgedRun(copy, { ...check, expected: null }, left);
  if (openCopy) return runIn(openCopy);
  const { lent } = await inspectBorrowed(site, seal);
  return SealedCopy.use(site, seal, { left, lent }, runIn);
}
