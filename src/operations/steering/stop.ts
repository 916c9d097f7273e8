import { setTimeout as sleep } from 'node:timers/promises';
import type { Chain } from '../../ledger/chain.ts';
import { type Lease, leaseOn } from '../../ledger/leases.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import { isAlive } from '../../loop/liveness.ts';
import { endTree } from '../../process/end-tree.ts';
import { actorOf } from '../actor.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openSettled } from '../open-goal.ts';
import type { Project } from '../project.ts';

const PATIENCE_MS = 1000;

/** Anyone may stop a goal. It returns once the agent has ended. */
export async function stop(project: Project, named?: string): Promise<GoalStatus> {
  const slug = project.pick(named, ({ leased }) => leased);
  const chain = project.chainOf(slug);
  if (!chain) return status(project, slug);
  const actor = actorOf(project);
  chain.execute({ type: 'stop', cause: `Stopped by ${actor.kind === 'person' ? actor.name : 'an agent'}.` }, actor);

  // A runner that is suspended, as by Ctrl-Z, cannot end its agent.
  const lease = await leaseAfterWaiting(chain);
  if (lease) {
    await endTree({ mark: lease.holder.mark, leaders: [] });
    await leaseAfterWaiting(chain);
  }
  const goal = await openSettled(project, slug);
  writeTrail(goal);
  return status(project, slug);
}

/** Gives the runner a moment to let go, and returns its lease if it has not. */
async function leaseAfterWaiting({ database, entry }: Chain): Promise<Lease | undefined> {
  const deadline = Date.now() + PATIENCE_MS;
  while (isAlive(leaseOn(database, entry)) && Date.now() < deadline) await sleep(20);
  return leaseOn(database, entry);
}
