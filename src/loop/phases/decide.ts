import { AGENT_STEP, hasFailed, type Plan, type PlannedStep } from '../../goal/state/course.ts';
import type { Provider } from '../../goal/state/cycle.ts';
import type { Documents } from '../../goal/state/documents.ts';
import { halted } from '../../goal/state/standing.ts';
import { holds, openCriteria } from '../../goal/state/state.ts';
import { listOf } from '../../goal/text.ts';
import { formatDuration } from '../../goal/units.ts';
import { sharePlan } from '../actions/plan-steps.ts';
import { agentStep, Planning, type Route } from '../actions/planning.ts';
import { reachOf } from '../actions/steps.ts';
import { documentOf } from '../consulting/context.ts';
import { knownOf } from '../consulting/known.ts';
import { finish, reason } from '../consulting/reason.ts';
import type { Goal } from '../goal.ts';
import instructions from '../prompts/decide.md';
import type { Run } from '../runner.ts';

/** A step has overrun when it took this many times its estimate, and a second more. */
const OVERRUN = 2;

/** Chooses the next step: an agent does, if the goal says so, and otherwise the planner. */
export async function decide(run: Run): Promise<void> {
  const { goal, agent } = run;
  const context = { actions: describeActions(goal) };
  // Whoever submits a decision can take the turn that it chooses.
  const known = knownOf(goal, agent !== null || run.submission?.phase === 'decide');
  const reasoned = await reason(run, 'decide', { instructions, context, known });
  if (!reasoned) return;
  const { provider, answer } = reasoned;
  if (answer) finish(run, { phase: 'decide', provider, choice: answer.options[0]?.action ?? AGENT_STEP }, answer);
  else if (goal.contract.actions?.length) byPlanner(run, { ...provider, name: 'planner' });
  else finish(run, { phase: 'decide', provider, choice: AGENT_STEP }, decisionFor(goal, agentStep([])));
}

function byPlanner(run: Run, provider: Provider): void {
  const { goal, agent, runner } = run;
  const { course, note, occurrence, usage } = goal.state;
  const planning = new Planning(goal, agent !== null);
  const routing = planning.route();
  if ('impasse' in routing) {
    const hint = agent ? '' : ' No agent was asked to help: name one with --agent.';
    const detail = `No plan reaches the goal. ${course.upset ? `${course.upset}. ` : ''}${routing.impasse}${hint}`;
    return void runner.record({ type: 'hold', ending: halted('stalled', detail) });
  }
  const { steps, cost } = routing.route;
  const owesTurn = note !== null || (steps.length === 0 && (occurrence.hasNews || usage.iterations === 0));
  const addsTurn = agent !== null && owesTurn && steps[0]?.action !== AGENT_STEP;
  const route = addsTurn ? { ...routing.route, steps: [agentStep([]), ...steps], cost: cost + 1 } : routing.route;

  const cause = causeToReplan(goal, planning, route);
  const plan: Plan | undefined = cause === null ? undefined : { ...route, cause };
  const next = plan ? route.steps[0] : (planning.stepFor(course.ahead[0] ?? '') ?? route.steps[0]);
  finish(run, { phase: 'decide', provider, choice: next?.action ?? null }, decisionFor(goal, next), { plan });
  if (plan) sharePlan(goal);
}

/** Null if what is left of the recorded plan is still as good as any. */
function causeToReplan({ state, chain }: Goal, planning: Planning, route: Route): string | null {
  const { ahead, upset, performed, failures } = state.course;
  if (ahead.length + performed.length + failures.length + state.attempts.length === 0) return 'there was no plan';
  if (upset) return upset;
  const [planned, judged] = [chain.latest('planned'), performed.length > 0 ? chain.latest('step_judged') : undefined];
  if (planned && judged && judged.seq > planned.seq) {
    const estimate =
      planned.plan.steps.find(({ action }) => action === judged.step.action)?.learned?.meanMs ?? Infinity;
    const times = `${formatDuration(judged.took)}, against an estimate of ${formatDuration(estimate)}`;
    if (judged.took > estimate * OVERRUN + 1000) return `${judged.step.action} took ${times}`;
  }
  if (route.steps.map(({ action }) => action).join() === ahead.join()) return null;
  if (route.steps[0]?.action === AGENT_STEP) return 'the agent has work to do first';
  const assessed = planning.assess(ahead);
  if ('flaw' in assessed) return assessed.flaw;
  return assessed.cost > route.cost + 1e-6 ? 'there is now a cheaper way' : null;
}

function decisionFor(goal: Goal, step: PlannedStep | undefined): Documents['decide'] {
  if (!step) return { options: [] };
  const { action, gives, reach, learned } = step;
  const isTurn = action === AGENT_STEP;
  const open = listOf(openCriteria(goal.state).flatMap(({ id, isOutward }) => (isOutward ? [] : id)));
  const why = isTurn
    ? `It is the way to deal with ${open || 'the news'}.`
    : `It is next in the cheapest plan, and gives ${listOf(gives)}.`;
  const claims = documentOf(goal, 'orient')?.claims ?? [];
  const option = {
    title: isTurn ? 'Give the agent a turn.' : `Do ${action}.`,
    action,
    rationale: why,
    confidence: learned ? (learned.successes + 1) / (learned.runs + 2) : 0.5,
    reversible: reach !== 'irreversible',
    claims: claims.flatMap(({ cites }, at) =>
      isTurn || gives.some((fact) => cites.includes(`check:${fact}`)) ? at + 1 : [],
    ),
  };
  return { options: [option] };
}

export function describeActions({ contract: { actions = [] }, state }: Goal): string {
  return actions
    .map((action) => {
      const { id, run, task, needs = [], gives = [] } = action;
      const lacks = needs.filter((fact) => !holds(state, fact));
      const notes = [
        reachOf(action),
        gives[0] && `gives ${gives}`,
        lacks[0] && `still needs ${lacks}`,
        hasFailed(state.course, id) && 'failed',
      ];
      return `- ${id} (${notes.filter(Boolean).join('; ')}): ${run ?? task}`;
    })
    .join('\n');
}
