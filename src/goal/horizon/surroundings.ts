import type { GoalState } from '../state/state.ts';
import { isProved, provedAt } from './milestones.ts';
import type { FileMark } from './record.ts';
import type { Milestone } from './terms.ts';

/** What lies outside a horizon's own record, read only when it is asked for. */
export interface Surroundings {
  now: number;
  slugs: readonly string[];
  stateOf(slug: string): GoalState | undefined;
  markOf(path: string): FileMark;
  /** The criteria of the goal file, where that is not as signed. */
  unsigned: readonly string[];
}

export interface Reached {
  milestone: Milestone;
  at: number | null;
}

/** Null unless the milestone is met now. A done goal is final, so its last event dates it. */
export function reachedAt(state: GoalState, milestone: Milestone, around: Surroundings): number | null {
  const { criteria, goals } = milestone;
  const linked = goals.map(around.stateOf);
  if (!criteria.every((one) => isProved(state, one)) || !linked.every(isDone)) return null;
  return Math.max(provedAt(state.horizon, milestone) ?? 0, ...linked.map(({ updatedAt }) => updatedAt));
}

/** Only a goal that a person signed is evidence. */
export function isDone(state: GoalState | undefined): state is GoalState {
  return state?.standing.status === 'done' && state.signature !== null;
}
