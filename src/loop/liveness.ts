import { addSpend, addTime, type Spend } from '../goal/state/budget.ts';
import { isInDoubt, unknownEffect } from '../goal/state/gate.ts';
import { INTERRUPTED } from '../goal/state/standing.ts';
import type { GoalState } from '../goal/state/state.ts';
import type { TurnIntent } from '../goal/state/turn.ts';
import type { Lease } from '../ledger/leases.ts';
import { isKnownGone, SILENCE_LIMIT_MS } from '../process/identity.ts';

export function isAlive(lease: Pick<Lease, 'holder' | 'beat'> | undefined): boolean {
  return lease !== undefined && Date.now() - lease.beat.at < SILENCE_LIMIT_MS && !isKnownGone(lease.holder);
}

/** What an open turn is known to have spent. */
export function spendSoFar(lease: Lease | undefined, { step }: TurnIntent): Spend {
  if (step?.by === 'command') return { tokens: 0, microUsd: 0 };
  return { tokens: null, microUsd: null, ...lease?.beat.spend, partial: true };
}

/** The state with what the ledger cannot know yet: usage since the last event, and whether the runner has died. */
export function stateNow(state: GoalState, lease: Lease | undefined): GoalState {
  if (!state.leased) return state;
  const timed = addTime(state.usage, lease?.beat.unbookedMs ?? 0);
  const [open] = state.effects;
  const usage = open ? addSpend(timed, spendSoFar(lease, open)) : timed;
  if (isAlive(lease)) return { ...state, usage };
  const doubt = open?.step && isInDoubt(open.step, { kind: 'interrupted' }) ? unknownEffect(open.step) : null;
  return {
    ...state,
    usage: { ...usage, iterations: usage.iterations + state.effects.filter(({ phase }) => !phase).length },
    standing: doubt ?? (state.standing.status === 'running' ? INTERRUPTED : state.standing),
  };
}
