import type { Drift } from '../horizon/drift.ts';
import { METER_NAMES, METERS, type Meter } from '../state/budget.ts';
import { isFinal, type Standing } from '../state/standing.ts';
import { type GoalState, openCriteria } from '../state/state.ts';
import { count } from '../text.ts';

const NEARLY_SPENT = 0.8;

export interface Health {
  level: 'on_track' | 'at_risk' | 'stalled';
  /** The rule that applied, with its figures. */
  why: string;
}

/** The first rule that applies. A draft or an ended goal has no health. */
export function healthOf(state: GoalState): Health | null {
  const { standing, progress, terms, review, evidence } = state;
  if (standing.status === 'draft' || isFinal(standing)) return null;
  const idle = `${count(progress.idle, 'iteration')} without progress`;
  if (standing.reason === 'stalled') return { level: 'stalled', why: standing.detail };
  if (progress.idle >= terms.stallAfter) return { level: 'stalled', why: idle };

  const { meter, share } = burnOf(state);
  const masked = evidence.find(({ masked }) => masked);
  const regressed = review.issues.find(({ status, regressions }) => status === 'reopened' && regressions > 0);
  const hasWorkLeft = openCriteria(state).some(({ by }) => by !== 'person');
  const risk =
    (masked && `${masked.criterion} is masked`) ||
    (regressed && `${regressed.criterion} has regressed`) ||
    (hasWorkLeft && share >= NEARLY_SPENT && `${Math.floor(share * 100)}% of its ${METER_NAMES[meter]} spent`) ||
    (progress.idle > 0 && progress.idle === terms.stallAfter - 1 && idle) ||
    (standing.status === 'halted' && `halted (${standing.reason})`);
  return risk ? { level: 'at_risk', why: risk } : { level: 'on_track', why: '' };
}

/** A horizon's drift rests on the clock and on other goals, which its own state cannot know. */
export function withDrift(health: Health | null, drift: readonly Drift[] = []): Health | null {
  const late = drift.find(({ kind }) => kind === 'timeline');
  return late && health?.level === 'on_track' ? { level: 'at_risk', why: late.cause } : health;
}

/** The cap that is closest to being spent. */
export function burnOf({ terms: { budget }, usage }: GoalState): { meter: Meter; share: number } {
  return METERS.map((meter) => ({ meter, share: usage[meter] / (budget[meter] || Infinity) })).reduce((most, next) =>
    next.share > most.share ? next : most,
  );
}

/** Nothing more will happen until a person acts. */
export function needsPerson({ status, reason }: Pick<Standing, 'status' | 'reason'>): boolean {
  return ['draft', 'paused', 'halted'].includes(status) || (status === 'waiting' && reason !== 'until');
}
