import { existsSync } from 'node:fs';
import { Chain } from '../../ledger/chain.ts';
import { Database } from '../../ledger/database.ts';
import { isSwapped } from '../actions/swap.ts';
import { Goal } from '../goal.ts';
import { isInPlace } from '../proof/aftermath.ts';
import { type OpenTurn, TurnLog } from './turn-log.ts';

/** Snapshots the files as a dead runner's agent left them, so that recovery takes later changes for the user's. */
export async function takeClosingSnapshot({ home, entry, turnId }: OpenTurn): Promise<void> {
  const log = new TurnLog(home, entry.id);
  if (!existsSync(log.path)) return;
  const database = new Database(home);
  try {
    const goal = new Goal(new Chain(database, entry), process.env);
    // Swapped scripts are not the agent's work, and recovery puts its own back.
    if (!isInPlace(goal) || isSwapped(goal) || !goal.state.effects.some(({ id }) => id === turnId)) return;
    log.append({ type: 'snapshot_taken', turnId, snapshot: await goal.snapshots.take() });
  } finally {
    database.close();
  }
}
