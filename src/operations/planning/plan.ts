import type { EventOf } from '../../goal/machine/events.ts';
import type { PlannedStep } from '../../goal/state/course.ts';
import type { Chain } from '../../ledger/chain.ts';
import { Planning, type Routing } from '../../loop/actions/planning.ts';
import { openSigned } from '../open-goal.ts';
import type { Project } from '../project.ts';

export interface PlanOutlook {
  slug: string;
  /** Empty if no plan reaches the goal; `impasse` then says why. */
  steps: PlannedStep[];
  cost: number | null;
  optimal: boolean;
  impasse: string | null;
  risks: { action: string; reach: PlannedStep['reach']; remedy: string }[];
  /** What happens if a step fails, for the first few. */
  fallbacks: { failed: string; steps: string[] | null; cost: number | null }[];
  /** The plans that runs have made, oldest first. */
  history: { iteration: number; cause: string; steps: string[]; cost: number }[];
}

const MOST_FALLBACKS = 12;
const MOST_HISTORY = 20;

/** The cheapest way from the last verdicts to the goal. It runs nothing. */
export function plan(project: Project, named?: string): PlanOutlook {
  const goal = openSigned(project, named, 'it has no plan yet');
  const { slug, contract, state, chain } = goal;
  const alone = new Planning(goal, false);
  const isAlone = state.agent ? state.agent.name === 'none' : alone.isEverSolvable();
  const planning = isAlone ? alone : new Planning(goal, true);
  const routing = planning.route();
  const { steps = [], cost = null, optimal = false } = 'route' in routing ? routing.route : {};
  const brief = (other: Routing): Omit<PlanOutlook['fallbacks'][number], 'failed'> =>
    'route' in other
      ? { steps: other.route.steps.map(({ action }) => action), cost: other.route.cost }
      : { steps: null, cost: null };
  const declared = steps.filter(({ action }) => planning.stepFor(action));
  return {
    slug,
    steps,
    cost,
    optimal,
    impasse: 'impasse' in routing ? routing.impasse : null,
    risks: steps.flatMap(({ action, reach }) => {
      const { undo, rollback = '' } = contract.actions?.find(({ id }) => id === action) ?? {};
      return reach === 'local' ? [] : { action, reach, remedy: undo ?? rollback };
    }),
    fallbacks: declared
      .slice(0, MOST_FALLBACKS)
      .map(({ action }) => ({ failed: action, ...brief(planning.route(action)) })),
    history: latestPlans(chain).map(({ iteration, plan: made }) => ({
      iteration,
      cause: made.cause,
      cost: made.cost,
      steps: made.steps.map(({ action }) => action),
    })),
  };
}

function latestPlans(chain: Chain): EventOf<'planned'>[] {
  const plans: EventOf<'planned'>[] = [];
  chain.latest('planned', (event) => plans.unshift(event) === MOST_HISTORY);
  return plans;
}
