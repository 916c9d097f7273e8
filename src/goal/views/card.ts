import { describeUse, METER_NAMES } from '../state/budget.ts';
import type { GoalState } from '../state/state.ts';
import { oneLine } from '../text.ts';
import { burnOf } from './health.ts';
import { type CriterionView, type GoalView, viewOf } from './view.ts';

/** A goal in one line of a long list. */
export interface GoalCard
  extends Pick<
    GoalView,
    'slug' | 'title' | 'status' | 'reason' | 'detail' | 'until' | 'health' | 'updatedAt' | 'series'
  > {
  criteria: Pick<CriterionView, 'id' | 'verdict' | 'strength' | 'sealed' | 'masked'>[];
  /** The cap that is closest to being spent. */
  burn: { name: string; share: number; text: string };
}

export function cardOf(state: GoalState): GoalCard {
  const { slug, title, status, reason, detail, until, health, updatedAt, series, criteria } = viewOf(state);
  const { meter, share } = burnOf(state);
  return {
    slug,
    title,
    status,
    reason,
    detail: oneLine(detail, 240),
    until,
    health,
    updatedAt,
    series,
    criteria: criteria.map(({ id, verdict, strength, sealed, masked }) => ({ id, verdict, strength, sealed, masked })),
    burn: { name: METER_NAMES[meter], share, text: describeUse(meter, state.terms.budget, state.usage) },
  };
}
