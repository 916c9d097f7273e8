import { failingPart } from '../../checks/excerpt.ts';
import type { Action } from '../../goal/contract/actions.ts';
import { AGENT_STEP, type Step } from '../../goal/state/course.ts';
import { halted } from '../../goal/state/standing.ts';
import { evidenceFor } from '../../goal/state/state.ts';
import { getText } from '../../ledger/blobs.ts';
import { summariseMemory } from '../../tools/memory/summary.ts';
import { summarisePlan } from '../../tools/plan/describe.ts';
import { perform } from '../actions/perform.ts';
import { stepOf } from '../actions/steps.ts';
import type { PromptContext } from '../consulting/briefing.ts';
import { consult } from '../consulting/consult.ts';
import { contextOf, documentOf } from '../consulting/context.ts';
import type { Goal } from '../goal.ts';
import { describeHorizon } from '../horizon.ts';
import template from '../prompts/act.md';
import type { Run } from '../runner.ts';
import { judge } from './review.ts';

const MEMORY_BYTES = 1200;
const PLAN_BYTES = 1500;
const FAILED_OUTPUT_BYTES = 3000;

/** Carries out what was decided: a declared action, or a turn of the agent. False if it did not come to that. */
export async function act(run: Run): Promise<boolean> {
  const { goal, runner, agent } = run;
  const { state, contract } = goal;
  const action = contract.actions?.find(({ id }) => id === state.cycle.choice);
  const step = contract.actions?.length || state.terms.isAlwaysGated ? nextStep(goal, action) : undefined;

  const rubrics = state.terms.criteria.filter(({ id, by }) => by === 'model' && !evidenceFor(state, id));
  const needed = rubrics.flatMap(({ id }) => (step?.needs.includes(id) ? id : []));
  if (needed.length > 0) return judge(run, needed).then(() => false);
  if (step && action?.run !== undefined) return perform(run, { ...action, run: action.run }, step);

  if (!agent || !state.agent) {
    runner.record({
      type: 'hold',
      ending: halted('agent_failed', 'The next step needs an agent: name one with --agent.'),
    });
    return false;
  }
  const provider = { name: state.agent.name, model: state.agent.model, reason: "it is the run's agent" };
  const prompt = { template, context: contextForTurn(goal, action) };
  return (await consult(run, { agent, choice: state.agent }, { step, provider }, prompt)) !== null;
}

/** An approved step runs on the files that were shown, whatever the checks have written since. */
function nextStep(goal: Goal, action: Action | undefined): Step {
  const { gate, snapshot } = goal.state;
  const approved = gate.approval?.step;
  return stepOf(goal, action, approved?.action === (action?.id ?? AGENT_STEP) ? approved.snapshot : snapshot);
}

function contextForTurn(goal: Goal, action: Action | undefined): PromptContext {
  const { root, database, env, chain, state } = goal;
  const tools = { root, home: database.home, env, goal: chain.entry.id };
  const spec = documentOf(goal, 'spec');
  const slice = spec?.slices[state.spec?.taken ?? 0];
  return {
    ...contextOf(goal),
    task: action?.task ?? (slice ? `Slice ${(state.spec?.taken ?? 0) + 1} of ${spec.slices.length}: ${slice}` : ''),
    spec: spec ? `${spec.strategy}\n\n${spec.specification}` : '',
    horizon: describeHorizon(goal),
    setback: describeSetback(goal),
    plan: untagged(summarisePlan(tools, PLAN_BYTES)),
    memory: untagged(summariseMemory(tools, MEMORY_BYTES)),
  };
}

function untagged(text: string): string {
  return text.split('\n').slice(1, -1).join('\n');
}

function describeSetback({ state, chain, database }: Goal): string {
  const judged =
    state.course.failures.length > 0 ? chain.latest('step_judged', ({ problem }) => problem !== null) : null;
  if (!judged) return '';
  const { output } = chain.latest('turn_finished', ({ charged, seq }) => charged && seq < judged.seq)?.result ?? {};
  const printed = output ? failingPart(getText(database, output), FAILED_OUTPUT_BYTES) : '';
  return `The action ${judged.step.action} failed: ${judged.problem}. Mend the cause; goalseal runs it again.\n${printed}`;
}
