import type { CheckResult } from '../run-check.ts';
import type { Site } from '../site.ts';
import type { Borrowed } from './borrowed.ts';
import type { BuildOutput } from './build-output.ts';
import type { OutsideReview } from './outside-review.ts';
import type { Seal, SealedCheck } from './seal.ts';
import type { SealedCopy } from './sealed-copy.ts';

/** A check's run with the signed tests, and the files that it ran on. */
export interface Sealed {
  tree: string;
  result: CheckResult;
}

/** What every check of one sealing pass shares. */
export interface Pass {
  site: Site;
  seal: Seal;
  copy: SealedCopy;
  /** What the agent left, as far as a commit would take it. */
  left: string;
  /** The changed files that a commit would not take. */
  hidden: string[];
  borrowed: Borrowed;
  staleOutputs: BuildOutput[];
  outside: OutsideReview;
  /** The check's run on the files as the agent left them. If there was none yet, it can be made in `copy`. */
  getResultAsLeft(check: SealedCheck, copy: SealedCopy): Promise<CheckResult | undefined>;
}
