import { count } from '../../goal/text.ts';
import { amended, type CheckResult, isMet } from '../run-check.ts';
import type { Site } from '../site.ts';
import { isFlaky, labelOf } from '../test-names.ts';
import { passedIn } from './expectation.ts';
import { judgedRun, refused } from './judged-run.ts';
import type { Pass, Sealed } from './pass.ts';
import type { Seal, SealedCheck } from './seal.ts';
import { sealedTree, withTestsOf } from './sealed-tree.ts';

export async function hasNewTests(
  { snapshots }: Site,
  { origin }: Seal,
  check: SealedCheck,
  left: string,
): Promise<boolean> {
  return (await withTestsOf(snapshots.store, check, origin, left)) !== origin;
}

/** Given that the signed tests pass: the agent's own must pass on its code, and fail on the code that was signed. */
export async function proveNewTests(
  { site, seal, copy, left }: Pass,
  check: SealedCheck,
  sealed: Sealed,
): Promise<CheckResult> {
  const { tree } = await sealedTree(site, check, { signed: seal.snapshot, left }, 'as_left');
  // The signed tests have had their say, and the agent may rename them.
  const onFinal = tree === sealed.tree ? sealed.result : await judgedRun(copy, { ...check, expected: null }, tree);
  if (!isMet(onFinal)) return onFinal;

  const onSigned = await copy.run(check, await withTestsOf(site.snapshots.store, check, seal.origin, left));
  if (onSigned.finding.verdict === 'unverified') {
    return amended(onSigned, { summary: `on the signed code it ${onSigned.finding.summary}` });
  }
  // An old test proves something only by failing, and not by being in a file that no longer loads.
  const failed = new Set(onSigned.report?.tests.filter(({ outcome }) => outcome === 'failed').map(labelOf));
  const unproven = (check.greenAtOrigin ?? []).filter((label) => !failed.has(label));
  const known = new Set([...passedIn(onSigned.report).map(labelOf), ...check.redAtOrigin, ...unproven]);
  const telling = passedIn(onFinal.report).filter(
    (test) => !known.has(labelOf(test)) && !known.has(test.file) && !isFlaky(test, check.flaky),
  );
  if (isMet(onSigned) || (onFinal.report && telling.length === 0)) {
    return refused(onSigned, 'no new test fails on the signed code, so they prove nothing');
  }
  const proof = onFinal.report ? `${count(telling.length, 'new test')} failed` : 'the new tests failed';
  return amended(onFinal, { summary: `${onFinal.finding.summary}; ${proof} on the signed code` });
}
