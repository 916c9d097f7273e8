import { writeTrail } from '../../loop/history/trail.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openForPerson } from '../open-goal.ts';
import type { Project } from '../project.ts';

/** Gives up the open occurrence of a series. Its files stay, and the series waits for the next. */
export async function skip(project: Project, named?: string): Promise<GoalStatus> {
  const slug = project.pick(named, ({ occurrence }) => occurrence.isOpen);
  const { goal, actor } = await openForPerson(project, slug, 'skip');
  goal.chain.execute({ type: 'skip' }, actor);
  writeTrail(goal);
  return status(project, slug);
}
