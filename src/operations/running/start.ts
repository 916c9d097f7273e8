import { contractSchema } from '../../goal/contract/contract.ts';
import { hasGrants } from '../../goal/contract/grants.ts';
import { barToAnswer } from '../../goal/machine/authority.ts';
import { Refusal } from '../../goal/refusal.ts';
import { evidenceFor, initialState } from '../../goal/state/state.ts';
import type { Goal } from '../../loop/goal.ts';
import { actorOf } from '../actor.ts';
import { fieldsOf, newGoal, type Outline } from '../drafting/new.ts';
import type { GoalStatus } from '../inspecting/status.ts';
import { openGoal } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { chooseAgent } from './choose-agent.ts';
import { carryOut, type RunRequest } from './run.ts';
import { type SignRequest, sign } from './sign.ts';

export type StartRequest = Omit<RunRequest & SignRequest, 'slug'> & {
  outline: Outline;
  /** Asked when every check passes already. */
  wantsNewTests?(): Promise<boolean>;
};

/** `new`, `sign` and `run` in one. If it stops after it has found its agent, the draft is kept. */
export async function start(project: Project, request: StartRequest): Promise<GoalStatus> {
  if (!request.outline.objective?.trim()) {
    throw new Refusal('bad_input', 'The objective is empty.', 'Say what should be true when the work is done.');
  }
  const actor = actorOf(project);
  const { data: contract } = contractSchema.safeParse(fieldsOf(project, request.outline));
  // Before the draft is written: the answer to a refusal may be another budget, which would make a second goal.
  const chosen = contract && actor.kind === 'person' && (await chooseAgent(project, contract, request.agent, null));
  const { slug, file } = newGoal(project, request.outline);
  const bar = contract && barToAnswer(initialState(slug), 'sign', actor);
  if (bar) throw bar;
  if (!chosen) {
    throw new Refusal(
      'bad_input',
      'Nothing says when this goal is met, and the project has no check to suggest.',
      `Add --check "COMMAND", or fill in ${file} and run \`goalseal sign ${slug}\`.`,
    );
  }
  try {
    await sign(project, { ...request, slug });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'already_met' && (await request.wantsNewTests?.()))) throw error;
    newGoal(project, { ...request.outline, newTests: true }, slug);
    await sign(project, { ...request, slug });
  }
  const goal = await openGoal(project, slug);
  requirePrograms(goal);
  // The agent was chosen before any access was granted, and a host in goalseal's sandbox gets that too.
  const agent = hasGrants(goal.contract) ? await chooseAgent(project, goal.contract, request.agent, null) : chosen;
  return carryOut(project, goal, agent, request, true);
}

/** An agent can write a script or add a dependency. A mistyped or absent program would only cost its turns. */
function requirePrograms({ slug, state, contract }: Goal): void {
  for (const { id, run = '' } of contract.criteria) {
    const { verdict, missingProgram: program } = evidenceFor(state, id) ?? {};
    if (verdict !== 'unverified' || !program || !run.split(/[\s;&|()]+/).includes(program)) continue;
    throw new Refusal(
      'unavailable',
      `${id} needs \`${program}\`, which is not on PATH, so no agent was started.`,
      `Install it and \`goalseal run ${slug}\`. Or correct goals/${slug}/goal.yaml and \`goalseal sign ${slug}\`.`,
    );
  }
}
