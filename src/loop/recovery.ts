import { INTERRUPTED } from '../goal/state/standing.ts';
import type { TurnResult } from '../goal/state/turn.ts';
import { dropLease, leaseOn } from '../ledger/leases.ts';
import { endTree } from '../process/end-tree.ts';
import { completeRestore } from '../workspace/restore.ts';
import { undoAbandonedSwap } from './actions/swap.ts';
import type { Goal } from './goal.ts';
import { writeTrail } from './history/trail.ts';
import { isAlive, spendSoFar } from './liveness.ts';
import { aftermathOf, isInPlace } from './proof/aftermath.ts';
import { runtime } from './runner.ts';

/** Settles what a dead runner left open. Its turn is charged as far as the last heartbeat, and is never replayed. */
export async function recover(goal: Goal): Promise<void> {
  const { chain, database } = goal;
  const { leased, effects, generation } = goal.state;
  const lease = leaseOn(database, chain.entry);
  if (isAlive(lease)) return;
  if (lease) await endTree({ mark: lease.holder.mark, leaders: [] });
  if (isInPlace(goal)) {
    await undoAbandonedSwap(goal);
    await completeRewind(goal);
  }
  if (!leased) return;

  const results = new Map<string, TurnResult>();
  for (const intent of effects) {
    const unknown = {
      ending: { kind: 'interrupted' },
      request: null,
      spend: spendSoFar(lease, intent),
      said: '',
    } as const;
    results.set(intent.id, { ...unknown, ...(await aftermathOf(goal, intent, lease?.beat.at ?? 0)) });
  }

  database.transaction(() => {
    // Someone else may have recovered it meanwhile, or a frozen runner may have woken.
    if (!goal.state.leased || goal.state.generation !== generation || isAlive(leaseOn(database, chain.entry))) return;
    const actor = runtime(generation);
    for (const [id, result] of results) chain.execute({ type: 'finish_turn', id, result, ms: 0 }, actor);
    chain.execute({ type: 'end_run', ending: INTERRUPTED, ms: lease?.beat.unbookedMs ?? 0 }, actor);
    dropLease(database, chain.entry);
  });
  writeTrail(goal);
}

/** A rewind is recorded before its files are written, and may have been interrupted between the two. */
async function completeRewind({ chain, snapshots }: Goal): Promise<void> {
  await completeRestore(snapshots, ({ from, to }) => {
    const rewound = chain.latest('rewound');
    return rewound?.from === from && rewound.to === to;
  });
}
