import type { GoalState } from '../../goal/state/state.ts';
import type { Chain } from '../../ledger/chain.ts';

const EVENTS_SEARCHED = 2000;

/** Whether a check has passed only through changes to what it rests on. An amendment makes the state forget that. */
export function wasMasked(chain: Chain | null | undefined, { review, signature }: GoalState): boolean {
  if (review.masks.length > 0) return true;
  if (!chain || !signature || signature.revision === 1) return false;
  const rounds = chain.since(chain.head().seq - EVENTS_SEARCHED, 'checked');
  return rounds.some(({ round }) => round.findings.some(({ masked }) => masked));
}
