import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ExcludedChange } from '../../goal/state/turn.ts';
import type { Chain } from '../../ledger/chain.ts';
import { listJournaledChanges } from '../../workspace/excluded/journal.ts';

/** What a goal's work did to ignored and oversize files, unless a rewind has taken it back; or what one iteration did. */
export function listExcludedChanges({ database, entry }: Chain, iteration?: number): ExcludedChange[] {
  const changes = listJournaledChanges(join(database.home, 'snapshots', entry.id), iteration);
  // A worktree that has been removed held only copies of the project's files.
  const isWorktreeRemoved = entry.branch?.worktree === null;
  return changes.filter(({ path }) => !isWorktreeRemoved || !existsSync(join(entry.root, path)));
}
