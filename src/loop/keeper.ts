import type { Caps } from '../goal/state/budget.ts';
import type { Standing } from '../goal/state/standing.ts';
import type { Goal } from './goal.ts';
import type { Checkout } from './proof/commit-policy.ts';

/** What the next effect may spend at most, or else how the run ends. */
export type Admission = { within: Caps } | { ending: Standing };

/**
 * Whoever runs a goal as part of something larger: a batch with one budget, or a fleet with its ledger elsewhere.
 * Every effect goes: `admit`, the intent, `keep`, the effect itself, the result, `keep`.
 */
export interface Keeper {
  /** The ledger leaves this machine, so it does not record the agent's command, which may hold any credential. */
  readonly isRemote?: boolean;
  /** It may wait, until `signal` is aborted. */
  admit(goal: Goal, signal: AbortSignal): Promise<Admission>;
  /** Takes in what has just been recorded. If it throws, the effect does not start. */
  keep(goal: Goal): Promise<void>;
  /** Set where the work is delivered as a commit of a clone, so that the commit is what gets checked. */
  describeClone?: () => Promise<Checkout>;
}
