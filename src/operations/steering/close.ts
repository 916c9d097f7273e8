import { isFinal } from '../../goal/state/standing.ts';
import { listOf } from '../../goal/text.ts';
import { claimFolder } from '../../loop/runner.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openForPerson } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { carryOut, type RunRequest } from '../running/run.ts';
import { agentFor } from '../running/staffing.ts';
import { personsWords } from '../words.ts';
import { cancel } from './cancel.ts';

/** Reviews once more. The goal is done if all is met, and is otherwise cancelled. A series is simply ended. */
export async function close(project: Project, request: RunRequest & { reason?: string }): Promise<GoalStatus> {
  const slug = project.pick(request.slug);
  if (isFinal(project.stateOf(slug).standing)) return status(project, slug);
  const reason = personsWords(project, request.reason);
  const { goal, actor } = await openForPerson(project, slug, 'close');
  const { signature, terms } = goal.state;
  if (!signature || terms.schedule) return cancel(project, { slug, reason: reason ?? 'closed.' });

  claimFolder(goal);
  const last = { ...request, through: 'review' } as const;
  const staff = await agentFor(project, goal, last);
  goal.chain.execute({ type: 'close' }, actor);
  const reviewed = await carryOut(project, goal, staff, last, false);
  // A review that never finished is no ground to give up, and a confirmation is the person's own to give.
  if (reviewed.status === 'done' || goal.state.stale || reviewed.reason === 'confirmation') return reviewed;
  const open = listOf(reviewed.criteria.flatMap(({ id, verdict }) => (verdict === 'met' ? [] : id)));
  return cancel(project, { slug, reason: `${reason ? `${reason} ` : ''}closed with ${open} not met.` });
}
