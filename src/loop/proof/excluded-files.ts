import type { Position, ScanResult } from '../../workspace/excluded/record-changes.ts';
import { ExcludedFileTracker } from '../../workspace/excluded/tracker.ts';
import { createFileAttributor } from '../attribution/attribute-turn.ts';
import type { Goal } from '../goal.ts';

export function openTracker({ snapshots, database, chain, state }: Goal): ExcludedFileTracker {
  return new ExcludedFileTracker(snapshots, {
    home: database.home,
    allowsHardLinks: !chain.entry.project,
    // A runner has the lease, but a host may run several hooks at once.
    lock: (work) => (state.session && !state.leased ? database.transaction(work) : work()),
  });
}

export function getPosition({ chain }: Goal): Position {
  const { seq, state } = chain.head();
  return { seq, iteration: state.effects.at(-1)?.iteration ?? state.usage.iterations };
}

/** Backs up the files that `snapshot` excludes, before an agent or a command can change them. */
export function backUpExcludedFiles(goal: Goal, snapshot: string): Promise<void> {
  return openTracker(goal).scanBeforeTurn(snapshot, getPosition(goal));
}

/** `changedPaths` are those that the turn changed in the snapshots. A session turn has no `turnId`. */
export function scanAfterTurn(
  goal: Goal,
  author: 'agent' | 'command',
  changedPaths: string[],
  turnId = '',
  lastHeartbeatAt?: number,
): Promise<ScanResult> {
  const attribute = createFileAttributor(goal, turnId, lastHeartbeatAt);
  return openTracker(goal).scanAfterTurn(changedPaths, { author, attribute, ...getPosition(goal) });
}

/** For a period in which no agent or check could write to the project. */
export function scanUserChanges(goal: Goal): void {
  openTracker(goal).scan({ author: 'user', ...getPosition(goal) });
}

/** Checks run the agent's code, so they too can destroy a file. What they rewrite at the baseline is their output. */
export function scanAfterChecks(goal: Goal, author: 'check' | 'baseline'): void {
  openTracker(goal).scan({ author, ...getPosition(goal) });
}
