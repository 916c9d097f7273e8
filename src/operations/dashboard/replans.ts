import type { EventOf } from '../../goal/machine/events.ts';
import type { Plan, PlannedStep } from '../../goal/state/course.ts';
import type { Chain } from '../../ledger/chain.ts';

const MOST_PLANS = 8;
const MOST_STEPS = 60;

/** A plan that a run made, and how far it got before the next took its place. */
export interface TriedPlan extends Omit<Plan, 'steps'> {
  seq: number;
  iteration: number;
  /** The first few. `problem` is null for one that succeeded, and missing for one that was not tried. */
  steps: (PlannedStep & { problem?: string | null })[];
  length: number;
}

/** The latest few plans, oldest first. */
export function replansOf(chain: Chain): TriedPlan[] {
  const plans: TriedPlan[] = [];
  while (plans.length < MOST_PLANS) {
    const until = plans[0]?.seq;
    const event = chain.latest('planned', undefined, until);
    if (!event) break;
    const { seq, iteration, plan } = event;
    const outcomes = chain.since(seq, 'step_judged', MOST_STEPS).filter((judged) => judged.seq < (until ?? Infinity));
    const steps = plan.steps.slice(0, MOST_STEPS).map((step) => ({ ...step, problem: take(outcomes, step.action) }));
    plans.unshift({ ...plan, seq, iteration, steps, length: plan.steps.length });
  }
  return plans;
}

// An action may stand in a plan twice, so each outcome serves once.
function take(outcomes: EventOf<'step_judged'>[], action: string): string | null | undefined {
  const at = outcomes.findIndex(({ step }) => step.action === action);
  return at === -1 ? undefined : outcomes.splice(at, 1)[0]?.problem;
}
