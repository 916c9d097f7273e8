import type { Standing } from '../state/standing.ts';
import type { GoalState } from '../state/state.ts';
import type { GoalEvent } from './events.ts';

export function become(standing: Standing | null): GoalEvent[] {
  return standing ? [{ type: 'status_changed', standing }] : [];
}

/** What changed since the workspace was last seen is a person's work, and `rewind` must know to keep it. */
export function editsUpTo(state: GoalState, snapshot: string): GoalEvent[] {
  return state.snapshot && state.snapshot !== snapshot ? [{ type: 'edited', from: state.snapshot, to: snapshot }] : [];
}
