import { decide } from '../../goal/machine/decide.ts';
import { Refusal } from '../../goal/refusal.ts';
import { claimFolder } from '../../loop/runner.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openForPerson } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { resumeInHost } from '../session/unsigned.ts';
import { personsWords } from '../words.ts';
import { carryOut, type RunRequest } from './run.ts';
import { agentFor } from './staffing.ts';

/** A person's go-ahead for a goal that is paused, halted or waiting. A note reaches the agent once. */
export async function resume(project: Project, request: RunRequest & { note?: string }): Promise<GoalStatus> {
  const slug = project.pick(request.slug);
  const seen = project.stateOf(slug).standing;
  if (seen.status === 'done') return status(project, slug);
  const { goal, actor } = await openForPerson(project, slug, 'resume');
  // Resuming accepts a trespass, so one that recovery has only now found must be shown first.
  if (goal.state.standing.reason === 'scope' && seen.reason !== 'scope') return status(project, slug);
  const command = { type: 'resume', note: personsWords(project, request.note), killSwitch: goal.killSwitch } as const;

  // Everything that could refuse comes first, so that a refusal leaves the goal as it was.
  const decision = decide(goal.state, command, { actor, at: Date.now() });
  if (decision instanceof Refusal) {
    if (!goal.state.signature) throw decision;
    return { ...(await status(project, slug)), detail: decision.message, next: decision.next };
  }
  if (!goal.state.signature) return resumeInHost(project, goal, command, actor);
  claimFolder(goal);
  const chosen = await agentFor(project, goal, request);
  goal.chain.execute(command, actor);
  return carryOut(project, goal, chosen, request, false);
}
