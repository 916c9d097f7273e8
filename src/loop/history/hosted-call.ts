import type { EventOf } from '../../goal/machine/events.ts';
import type { TurnResult } from '../../goal/state/turn.ts';
import { summariseChanges } from '../proof/aftermath.ts';

/** What came of a turn in a host's conversation, which is booked in several pieces. */
export function hostedWork(pieces: readonly EventOf<'session_worked'>[]): Pick<TurnResult, 'spend' | 'changed'> {
  const counts = pieces.map(({ spend }) => spend.tokens);
  const tokens = counts.reduce(
    (sum, count) => (sum === null || count === null ? null : sum + count),
    counts.length > 0 ? 0 : null,
  );
  const changed = summariseChanges([...new Set(pieces.flatMap(({ changed }) => changed.paths))]);
  const total = Math.max(changed.total, ...pieces.map(({ changed }) => changed.total));
  return { spend: { tokens, microUsd: null }, changed: { ...changed, total } };
}
