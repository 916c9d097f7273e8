import { listOf } from '../../goal/text.ts';
import { isAtOrUnder } from '../../workspace/lent/places.ts';
import { amended, type CheckResult, isMet } from '../run-check.ts';
import type { Site } from '../site.ts';
import { isBound } from '../verdict.ts';
import { hiddenSince, inspectBorrowed } from './borrowed.ts';
import { withExtendedTests } from './extended-tests.ts';
import { checkFinalTests } from './final-tests.ts';
import { judgedRun } from './judged-run.ts';
import { explained, masked } from './masked.ts';
import { proveNewTests } from './new-tests.ts';
import { reviewOutsideFiles } from './outside-review.ts';
import type { Pass } from './pass.ts';
import { type Seal, type SealedCheck, sealedChecks } from './seal.ts';
import { SealedCopy } from './sealed-copy.ts';
import { sealedTree } from './sealed-tree.ts';
import { findStaleOutputs } from './stale-output.ts';

/** Runs every check on `asLeft` with what it rests on exactly as signed. Only a result from here can make a goal done. */
export async function sealingPass(
  site: Site,
  seal: Seal,
  asLeft: string,
  getResultAsLeft: Pass['getResultAsLeft'],
  checks = sealedChecks(site.contract, seal),
): Promise<CheckResult[]> {
  if (checks.length === 0) return [];
  const [borrowed, changes, staleOutputs, outside] = await Promise.all([
    inspectBorrowed(site, seal),
    hiddenSince(site, seal.snapshot, asLeft),
    findStaleOutputs(site, seal, asLeft),
    reviewOutsideFiles(site, seal, asLeft),
  ]);
  const lent = borrowed.lent.filter((path) => !staleOutputs.some((output) => isAtOrUnder(path, output.path)));
  const hidden = changes.map(({ path }) => path);
  const undone = changes.map(({ raw, before }) => ({ raw, after: before }));
  const left = await site.snapshots.store.edit(asLeft, undone);
  const sealOn = (check: SealedCheck, files: Pick<Pass, 'left' | 'hidden'>): Promise<CheckResult> =>
    SealedCopy.use(site, seal, { left: files.left, lent, stale: files.hidden, staleOutputs }, (copy) =>
      sealCheck({ site, seal, copy, borrowed, staleOutputs, outside, getResultAsLeft, ...files }, check),
    );
  const results: CheckResult[] = [];
  for (const check of checks) {
    site.watch({ type: 'check_started', criterion: check.criterion.id, sealed: true });
    const without = await sealOn(check, { left, hidden });
    // A hidden change may do harm as well as good, and it is in the files that would be called done.
    const hasPassed = isMet(without) || without.finding.needsApproval;
    const whole = hasPassed && hidden.length > 0 ? await sealOn(check, { left: asLeft, hidden: [] }) : without;
    const { summary, secret } = whole.finding;
    const isNoted = outside.changedPaths.length > 0 && !outside.problem && !secret;
    const note = isNoted ? `; changed outside the project: ${listOf(outside.changedPaths, 3)}` : '';
    const result = amended(whole, { sealed: true, summary: summary + note });
    results.push(result);
    site.watch({ type: 'check_finished', finding: result.finding });
  }
  return results;
}

async function sealCheck(pass: Pass, check: SealedCheck): Promise<CheckResult> {
  const { site, seal, copy, left, borrowed } = pass;
  const { criterion } = check;
  const [tampered] = borrowed.tampered;
  const problem = tampered
    ? { summary: `${tampered.path} ${tampered.problem}`, paths: borrowed.tampered.map(({ path }) => path) }
    : pass.outside.problem;
  if (problem) {
    const finding = { criterion: criterion.id, verdict: 'not_met', summary: problem.summary } as const;
    return masked({ finding, output: '', report: null }, problem.paths);
  }

  const tests = criterion['new-tests'] || isBound(criterion) ? 'added_kept' : 'as_signed';
  const { tree, restored } = await sealedTree(site, check, { signed: seal.snapshot, left }, tests);
  const asSigned = { tree, result: await judgedRun(copy, check, tree) };
  const result = await withExtendedTests(pass, check, asSigned);
  const final = isMet(result) && criterion['new-tests'] ? await proveNewTests(pass, check, { tree, result }) : result;
  if (check.holdout) return withheld(final);
  if (criterion.replaces) return final;
  if (isMet(final)) return (await checkFinalTests(pass, check, asSigned)) ?? final;
  if (isMet(result)) return final;

  return explained(pass, check, result, restored);
}

/** Of a held-out check, nothing but its verdict may be told. */
export function withheld({ finding: { criterion, verdict, ms }, output, report }: CheckResult): CheckResult {
  const summary = { met: 'passed', not_met: 'failed', unverified: 'could not run to its end' }[verdict];
  return {
    finding: { criterion, verdict, summary: `the held-out check ${summary}`, ms, secret: true },
    output,
    report,
  };
}
