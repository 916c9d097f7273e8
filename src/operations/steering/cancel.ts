import { writeTrail } from '../../loop/history/trail.ts';
import { discardCopies } from '../../loop/proof/site.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openForPerson } from '../open-goal.ts';
import { leaveBranch } from '../parallel/worktree.ts';
import type { Project } from '../project.ts';
import { personsWords } from '../words.ts';

/** Ends a goal for good. Its files and history stay. */
export async function cancel(project: Project, request: { slug?: string; reason?: string }): Promise<GoalStatus> {
  const { goal, actor } = await openForPerson(project, project.pick(request.slug), 'cancel');
  const reason = personsWords(project, request.reason);
  goal.chain.execute({ type: 'cancel', reason: `Cancelled by ${actor.name}${reason ? `: ${reason}` : '.'}` }, actor);
  discardCopies(goal);
  writeTrail(goal);
  await leaveBranch(project, goal);
  return status(project, goal.slug);
}
