import type { Agent } from '../../agents/agent.ts';
import { defaultAgentName, openAgent } from '../../agents/drivers.ts';
import type { Toolbox } from '../../agents/toolbox.ts';
import { Refusal } from '../../goal/refusal.ts';
import { type Budget, METER_NAMES } from '../../goal/state/budget.ts';
import type { AgentChoice } from '../../goal/state/turn.ts';
import type { ModelSetting } from '../../research/model.ts';
import type { Project } from '../project.ts';

interface Hiring {
  choice: AgentChoice;
  /** Where a host works. */
  folder: string;
  /** The caps that a person set. */
  cap: Partial<Budget>;
}

/** With no agent named and none on PATH, there is no model. */
export function choiceOf(wish: Partial<AgentChoice> | null, env: NodeJS.ProcessEnv): AgentChoice | null {
  if (!wish) return null;
  if (wish.command !== undefined) return { ...wish, name: 'command' };
  try {
    return { ...wish, name: wish.name ?? defaultAgentName(env) };
  } catch (error) {
    if (error instanceof Refusal && wish.model === undefined) return null;
    throw error;
  }
}

/** Only a host has a web search of its own. */
export function isHost({ name }: AgentChoice): boolean {
  return !['command', 'function', 'api'].includes(name);
}

/** Refuses an agent that a source could talk into sending the person's files away, unless they have accepted that. */
export async function openModel(project: Project, hiring: Hiring): Promise<ModelSetting> {
  const { choice, cap } = hiring;
  const reader = await openOffline(project, hiring, false);
  // These reach localhost and package registries, and Gemini CLI has its provider fetch any page.
  const isOffline = reader.isolation.outwardBlocked && !['pi', 'gemini', 'opencode'].includes(choice.name);
  if (isHost(choice) && !isOffline && !choice.network) {
    throw new Refusal(
      'bad_input',
      `${choice.name} can't be kept off the network here, so a source that it reads could have it send your files away.`,
      'Accept that with --network, or choose claude or codex with its sandbox, or api. Research also works with --no-agent.',
    );
  }
  const mustMeter = (['tokens', 'microUsd'] as const).filter((meter) => typeof cap[meter] === 'number');
  const blind = reader.cannotMeter.find((meter) => mustMeter.includes(meter));
  if (!blind) return { choice, reader, searcher: null, mustMeter, env: project.caller.env };
  throw new Refusal(
    'bad_input',
    `${choice.name} does not report ${METER_NAMES[blind]}, so that cap could not be held.`,
    'Cap something else, or choose another agent.',
  );
}

/** Search results are outside text too, so a host that searches is given no other way to the network. */
export function openOffline(
  { root, home, caller }: Project,
  { choice, folder }: Hiring,
  maySearch: boolean,
): Promise<Agent> {
  // The built-in agent gets no memory here: what a page tells it must not outlast the run.
  const toolboxFor = async (): Promise<Toolbox> => ({
    ...(await import('../tools/toolbox.ts')).toolboxAt(folder, caller),
    shared: [],
    openSteps: () => '',
  });
  return openAgent({
    choice: { ...choice, network: false },
    root: choice.command === undefined ? folder : root,
    home,
    env: caller.env,
    checks: [],
    maySearch,
    toolboxFor,
  });
}
