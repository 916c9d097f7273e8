import type { ChosenAgent } from '../../agents/call.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { Phase } from '../../goal/state/cycle.ts';
import type { AgentChoice } from '../../goal/state/turn.ts';
import { Planning } from '../../loop/actions/planning.ts';
import type { Goal } from '../../loop/goal.ts';
import type { RunRequest } from '../../loop/run.ts';
import { actorOf } from '../actor.ts';
import type { Project } from '../project.ts';
import { chooseAgent } from './choose-agent.ts';

export type Staff = Pick<RunRequest, 'agent' | 'choice'>;

const NOBODY: Staff = { agent: null, choice: { name: 'none' } };

/** The run's own agent: the one asked for, the goal's, the last one or one on PATH. None, if the goal can do without. */
export async function agentFor(
  project: Project,
  goal: Goal,
  { agent: asked, through }: { agent: Partial<AgentChoice>; through?: Phase | 'iteration' },
): Promise<Staff> {
  if ((asked.bypass || asked.network) && actorOf(project).kind !== 'person') {
    const next = 'Run it without --bypass and --network.';
    throw new Refusal('person_only', "Only a person can widen an agent's sandbox.", next);
  }
  const { contract, state } = goal;
  const { agent: name, ...rest } = contract.phases?.act ?? {};
  const wish = asked.name || asked.command !== undefined ? asked : { ...(name && { name }), ...rest, ...asked };
  const isNamed = Object.keys(wish).length > 0 || (state.agent !== null && state.agent.name !== NOBODY.choice.name);
  const mustReason = reasonsWithOwnAgent(goal);
  if (!isNamed && !mustReason && declaredActionsSuffice(goal)) return NOBODY;
  try {
    // A worker's ledger comes from elsewhere, and no signature covers the agent that it names.
    return await hire(project, goal, project.caller.channel === 'fleet' ? null : state.agent, wish);
  } catch (error) {
    const mayLack = through ? through !== 'act' && through !== 'iteration' : false;
    const canGoOn = !isNamed && (mayLack || (contract.actions?.length && !mustReason));
    if (canGoOn && error instanceof Refusal && error.code === 'not_found') return NOBODY;
    throw error;
  }
}

/** What `wish` leaves open is as in `usual`. */
export function hire(
  project: Project,
  goal: Goal,
  usual: AgentChoice | null,
  wish: Partial<AgentChoice>,
): Promise<ChosenAgent> {
  const place = { ...project, root: goal.root };
  return chooseAgent(place, goal.contract, wish, usual?.name === NOBODY.choice.name ? null : usual);
}

function reasonsWithOwnAgent({ contract: { phases = {}, spec }, state: { terms } }: Goal): boolean {
  const judges = terms.criteria.some(({ by }) => by === 'model');
  const providers = [...Object.values(phases), judges && (phases.review ?? {}), spec && (phases.decide ?? {})];
  return providers.some((provider) => provider && !provider.agent && !provider.command);
}

function declaredActionsSuffice(goal: Goal): boolean {
  // A new occurrence or a resume starts afresh, so what has failed so far is no guide.
  return Boolean(goal.contract.actions?.length) && new Planning(goal, false).isEverSolvable();
}
