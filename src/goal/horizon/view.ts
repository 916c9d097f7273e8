import type { Status } from '../state/standing.ts';
import { evidenceFor, type GoalState } from '../state/state.ts';
import { formatTime } from '../units.ts';
import { type Drift, driftOf, projectedFinish } from './drift.ts';
import { isProved } from './milestones.ts';
import { type Reached, reachedAt, type Surroundings } from './surroundings.ts';
import type { Milestone } from './terms.ts';

export interface MilestoneView {
  id: string;
  title: string;
  target: string | null;
  /** When it was first met. Null unless it is met on the latest evidence. */
  metAt: string | null;
  criteria: { id: string; met: boolean; summary: string }[];
  goals: { slug: string; status: Status | 'missing' }[];
}

/** A horizon as every surface shows it. Times are ISO 8601, in UTC. */
export interface HorizonView {
  startedAt: string;
  target: string;
  /** When the last milestone will be met at the rate so far. Null with no rate yet, or nothing left. */
  projected: string | null;
  /** How many milestones are met, and the id of the first that is not. */
  met: number;
  current: string | null;
  milestones: MilestoneView[];
  drift: Drift[];
  assumptions: { number: number; text: string; refuted: { at: string; because: string } | null }[];
  lastCheckOut: string | null;
}

/** Undefined for a goal that is not signed as a horizon. */
export function horizonViewOf(state: GoalState, around: Surroundings): HorizonView | undefined {
  const { horizon: record, terms } = state;
  if (!record || !terms.horizon) return undefined;
  const reached = terms.horizon.milestones.map(
    (milestone): Reached => ({ milestone, at: reachedAt(state, milestone, around) }),
  );
  const { finish, gained } = projectedFinish(record.first.at, reached, around.now);
  const timeOrNull = (at: number | null | undefined): string | null => (at ? formatTime(at) : null);
  return {
    startedAt: formatTime(record.first.at),
    target: formatTime(terms.horizon.target),
    projected: gained > 0 && state.standing.status !== 'cancelled' ? timeOrNull(finish) : null,
    met: reached.filter(({ at }) => at !== null).length,
    current: reached.find(({ at }) => at === null)?.milestone.id ?? null,
    milestones: reached.map(({ milestone, at }) => ({
      id: milestone.id,
      title: milestone.title,
      target: timeOrNull(milestone.target),
      metAt: timeOrNull(at),
      ...partsOf(state, milestone, around),
    })),
    drift: driftOf({ state, record, terms: terms.horizon, reached, around }),
    assumptions: record.assumptions.map(({ number, text, refuted }) => ({
      number,
      text,
      refuted: refuted && { ...refuted, at: formatTime(refuted.at) },
    })),
    lastCheckOut: timeOrNull(record.handOffs.at(-1)?.at),
  };
}

function partsOf(
  state: GoalState,
  milestone: Milestone,
  around: Surroundings,
): Pick<MilestoneView, 'criteria' | 'goals'> {
  return {
    criteria: milestone.criteria.map((id) => {
      const { verdict, summary = 'not checked yet' } = evidenceFor(state, id) ?? {};
      const met = isProved(state, id);
      return {
        id,
        met,
        summary: verdict === 'met' && !met ? "passes; sealed once the milestone's others do" : summary,
      };
    }),
    goals: milestone.goals.map((slug) => ({ slug, status: around.stateOf(slug)?.standing.status ?? 'missing' })),
  };
}
