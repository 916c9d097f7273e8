import { AGENT_STEP, hasFailed } from '../../goal/state/course.ts';
import { setPlan } from '../../tools/plan/plan.ts';
import type { Goal } from '../goal.ts';

/** Fills the plan that agents read and extend with the planner's steps, and how far they have come. */
export function sharePlan({ root, database, env, chain, state }: Goal): void {
  const { steps = [] } = chain.latest('planned')?.plan ?? {};
  const { ahead } = state.course;
  const shared = steps.map(({ action }, at) => {
    const open = hasFailed(state.course, action) ? 'failed' : 'pending';
    const text = action === AGENT_STEP ? 'A turn of the agent' : `goalseal carries out ${action}`;
    return { text, status: at < steps.length - ahead.length ? 'completed' : open } as const;
  });
  setPlan({ root, home: database.home, env, goal: chain.entry.id }, shared, 'planner');
}
