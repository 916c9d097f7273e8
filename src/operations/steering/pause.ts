import { writeTrail } from '../../loop/history/trail.ts';
import { actorOf } from '../actor.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openSettled } from '../open-goal.ts';
import type { Project } from '../project.ts';

/** Anyone may pause a goal. A turn under way finishes and is checked; no other begins. */
export async function pause(project: Project, named?: string): Promise<GoalStatus> {
  const goal = await openSettled(
    project,
    project.pick(named, ({ leased }) => leased),
  );
  const { leased } = goal.chain.execute({ type: 'pause' }, actorOf(project));
  writeTrail(goal);
  const now = await status(project, goal.slug);
  return leased ? { ...now, detail: 'It will pause when this iteration has finished.' } : now;
}
