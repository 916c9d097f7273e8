import type { ChosenAgent } from '../../agents/call.ts';
import { restoreCommandSecrets } from '../../agents/command-secrets.ts';
import { defaultAgentName, openAgent } from '../../agents/drivers.ts';
import { getAllowances, outsidePath } from '../../checks/site.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import { commandCriteria, termsOf } from '../../goal/contract/terms.ts';
import { Refusal } from '../../goal/refusal.ts';
import { METER_NAMES, narrowed } from '../../goal/state/budget.ts';
import type { AgentChoice } from '../../goal/state/turn.ts';
import type { Project } from '../project.ts';

/** The agent that was asked for, or else the one that the goal last had, or else a host found on PATH. */
export async function chooseAgent(
  { root, home, caller }: Pick<Project, 'root' | 'home' | 'caller'>,
  contract: Contract,
  wish: Partial<AgentChoice>,
  last: AgentChoice | null,
): Promise<ChosenAgent> {
  const { env } = caller;
  const named = wish.command === undefined ? wish.name : 'command';
  const isSame = last !== null && (named ?? last.name) === last.name;
  const choice = { ...(isSame ? last : {}), ...wish, name: named ?? last?.name ?? defaultAgentName(env) };
  if (wish.command === undefined && choice.command) choice.command = restoreCommandSecrets(choice.command, env);
  const { budget: overall, schedule } = termsOf(contract);
  const budget = narrowed(overall, schedule?.each);
  const agent = await openAgent({
    choice,
    root,
    home,
    env,
    checks: commandCriteria(contract.criteria).map(({ run }) => run),
    budget,
    ownAgent: caller.ownAgent,
    hidden: contract.criteria.flatMap(({ holdout }) => (holdout ? outsidePath({ root, env }, holdout) : [])),
    allowances: getAllowances({ contract, root, env }),
    toolboxFor: async (turnEnv) => (await import('../tools/toolbox.ts')).toolboxAt(root, { ...caller, env: turnEnv }),
  });

  const blind = agent.cannotMeter.find((meter) => budget[meter] !== null);
  if (!blind) return { agent, choice };
  throw new Refusal(
    'bad_input',
    `${choice.name} does not report ${METER_NAMES[blind]}, so that cap could not be held.`,
    `Take ${METER_NAMES[blind]} out of the budget and cap something else, or choose another agent.`,
  );
}
