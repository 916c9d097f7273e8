import type { CheckResult } from '../../checks/run-check.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import type { AccessGrants } from '../../goal/contract/grants.ts';
import type { CheckIsolation } from '../../goal/machine/events.ts';
import type { Verdict } from '../../goal/state/evidence.ts';
import type { Watcher } from '../../loop/happenings.ts';
import type { Consent } from '../open-goal.ts';
import type { Rechecked } from './checks.ts';

export interface VerifyRequest {
  slug?: string;
  /** The branch that the work is to be merged into. */
  base?: string;
  consent: Consent<Arrival>;
  /** False if consent is given without a look, as in CI. */
  isReviewed: boolean;
  /** Access that the checks get in this run, whatever the contract says. */
  grants?: AccessGrants;
  watch: Watcher;
  /** Called before the first check runs. */
  interrupts(): AbortSignal;
}

/** What comes with the branch, so that nobody here has agreed to it. */
export interface Arrival {
  slug: string;
  /** Null if it is the base's. */
  contract: Contract | null;
  isolation: CheckIsolation;
  /** Protected files that the receipt says were signed otherwise than the base has them. */
  patch: string;
}

export interface Verification {
  slug: string;
  verdict: Verdict;
  /** Where the protected files came from. `receipt`: from the branch's own history. */
  against: 'ledger' | 'base' | 'receipt';
  base: string | null;
  chain: { events: number; head: string } | null;
  signed: { by: string; authenticated: false } | null;
  /** Whether the files are exactly those that were sealed. Null without a receipt. */
  isSameTree: boolean | null;
  criteria: Rechecked[];
  /** What came with the branch and was let count. */
  accepted: { files: string[]; reviewed: boolean } | null;
  /** What could not be re-checked, besides criteria. */
  gaps: string[];
  notes: string[];
  isolation: CheckIsolation;
}

export interface Verifications {
  verdict: Verdict;
  goals: Verification[];
}

/** What one way of verifying found. */
export type Pass = Pick<Verification, 'against' | 'accepted' | 'gaps' | 'notes' | 'isolation'> & {
  contract: Contract;
  left: string;
  results: CheckResult[];
};
