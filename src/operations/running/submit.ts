import { wrongStatus } from '../../goal/machine/authority.ts';
import { isDue } from '../../goal/state/standing.ts';
import { runGoal } from '../../loop/run.ts';
import { actorOf } from '../actor.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openGoal } from '../open-goal.ts';
import type { Project } from '../project.ts';

export interface Submission {
  slug?: string;
  phase: 'observe' | 'orient' | 'decide' | 'risk' | 'act' | 'review';
  /** Without one, the phase is done by what needs no model. */
  document?: unknown;
  isLent?: boolean;
}

/** Records a phase that was reasoned elsewhere, as by an agent in its own host. It is validated as any other answer. */
export async function submit(
  project: Project,
  { slug: named, phase, document, isLent }: Submission,
): Promise<GoalStatus> {
  const slug = project.pick(named);
  const goal = await openGoal(project, slug);
  const { standing, agent } = goal.state;
  if (!isDue(standing, Date.now())) throw wrongStatus(goal.state, `it takes no ${phase}`);
  const provider = { name: actorOf(project).kind === 'person' ? 'a person' : 'a host', reason: 'it was submitted' };
  const staff = { agent: null, choice: agent ?? { name: 'none' } };
  await runGoal(goal, {
    ...staff,
    watch: () => {},
    fresh: false,
    through: phase,
    submission: phase === 'act' || document === undefined ? undefined : { phase, document, provider },
    isLent,
  });
  return status(project, slug);
}
