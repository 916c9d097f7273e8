import { barToAnswer, wrongStatus } from '../goal/machine/authority.ts';
import type { PersonCommand } from '../goal/machine/commands.ts';
import type { Actor } from '../goal/machine/events.ts';
import { Goal } from '../loop/goal.ts';
import { isInPlace } from '../loop/proof/aftermath.ts';
import { recover } from '../loop/recovery.ts';
import { actorOf } from './actor.ts';
import type { Project } from './project.ts';
import { settleDeadRuns } from './research/runs.ts';

/** Shows a person what they are about to agree to. It throws if they decline. */
export type Consent<Preview> = (preview: Preview) => Promise<void>;

/** Opens a goal in order to stop or end it, first settling whatever a dead runner left. Its files need not be there. */
export async function openSettled(project: Project, slug: string): Promise<Goal> {
  const goal = new Goal(project.enrol(slug), project.caller.env);
  await recover(goal);
  if (goal.state.loans.length > 0) await settleDeadRuns(project);
  return goal;
}

/** Opens a goal in order to work on it. A worktree that has been deleted is made again. */
export async function openGoal(project: Project, slug: string): Promise<Goal> {
  const goal = await openSettled(project, slug);
  const hasLostWorktree = goal.chain.entry.project && !goal.state.leased && !isInPlace(goal);
  return hasLostWorktree ? (await import('./parallel/worktree.ts')).enterWorktree(project, goal) : goal;
}

export function openSigned(project: Project, named: string | undefined, otherwise: string): Goal {
  const slug = project.pick(named);
  const state = project.stateOf(slug);
  if (!state.signature) throw wrongStatus(state, otherwise);
  return new Goal(project.enrol(slug), project.caller.env);
}

/** Opens a goal for an answer that only a person may give, and refuses before anything is shown or run. */
export async function openForPerson(
  project: Project,
  slug: string,
  answer: PersonCommand['type'],
): Promise<{ goal: Goal; actor: Actor }> {
  const actor = actorOf(project);
  // An agent is turned away untouched: its sandbox may not even let it write to the ledger.
  if (actor.kind !== 'person') throw barToAnswer(project.stateOf(slug), answer, actor);
  const goal = await (answer === 'cancel' ? openSettled : openGoal)(project, slug);
  const bar = barToAnswer(goal.state, answer, actor);
  if (bar) throw bar;
  return { goal, actor };
}
