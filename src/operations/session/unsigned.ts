import type { CommandOf } from '../../goal/machine/commands.ts';
import type { Actor } from '../../goal/machine/events.ts';
import { Goal } from '../../loop/goal.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import { runtime } from '../../loop/runner.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openSigned } from '../open-goal.ts';
import type { Project } from '../project.ts';

// What the terminal's commands do with a session goal that nobody has signed. No runner can take one.

/** It goes on at its conversation's next turn. */
export function resumeInHost(
  project: Project,
  goal: Goal,
  command: CommandOf<'resume'>,
  actor: Actor,
): Promise<GoalStatus> {
  goal.chain.execute(command, actor);
  writeTrail(goal);
  return status(project, goal.slug);
}

/** There are no checks to wait for, so a person's answer can be the last word. */
export function concludeIfUnsigned(goal: Goal): void {
  if (goal.state.signature) return;
  goal.chain.execute({ type: 'judge_session', killSwitch: goal.killSwitch }, runtime());
  writeTrail(goal);
}

/** Opens a goal on which there can have been work. */
export function openWorked(project: Project, named: string | undefined): Goal {
  const slug = project.pick(named);
  if (project.stateOf(slug).session) return new Goal(project.enrol(slug), project.caller.env);
  return openSigned(project, slug, 'there is no work to show');
}
