import { runInPlace } from '../../checks/round.ts';
import type { CheckResult } from '../../checks/run-check.ts';
import type { Seal } from '../../checks/seal/seal.ts';
import type { Site } from '../../checks/site.ts';
import type { Contract } from '../../goal/contract/contract.ts';

/** The contract that is being signed, and the digest of its file. */
interface SigningTarget {
  site: Site;
  fileDigest: string;
}

/** Returns the goal file with more access granted, or null to accept the baseline as it is. */
export type BaselineReview = (
  target: SigningTarget,
  seal: Seal,
  results: CheckResult[],
) => Promise<{ contract: Contract; fileDigest: string } | null>;

/** Runs the checks in place, and again after each grant, so that the baseline is that of the contract which is signed. */
export async function runBaseline(
  { site, fileDigest }: SigningTarget,
  seal: Seal,
  review?: BaselineReview,
): Promise<SigningTarget & { asLeft: Map<string, CheckResult> }> {
  const asLeft = await runInPlace(site, seal, seal.snapshot);
  const granted = await review?.({ site, fileDigest }, seal, [...asLeft.values()]);
  if (!granted) return { site, fileDigest, asLeft };
  return runBaseline({ site: { ...site, contract: granted.contract }, fileDigest: granted.fileDigest }, seal, review);
}
