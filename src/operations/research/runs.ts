import { setTimeout as sleep } from 'node:timers/promises';
import type { Budget, Spend } from '../../goal/state/budget.ts';
import { askToStop, dropRun, type RunEntry } from '../../ledger/research-runs.ts';
import { isAlive } from '../../loop/liveness.ts';
import { endTree } from '../../process/end-tree.ts';
import type { Sponsor } from '../../research/run.ts';
import { actorOf } from '../actor.ts';
import type { Project } from '../project.ts';
import { entriesOf } from './status.ts';

const PATIENCE_MS = 2000;

export function sponsorOf(project: Project, slug: string): Sponsor {
  const [chain, actor] = [project.enrol(slug), actorOf(project)];
  return {
    slug,
    lend(id: string, wanted: Budget): Budget {
      const { loans } = chain.execute({ type: 'lend', id, wanted }, actor);
      return { ...wanted, ...loans.at(-1)?.reserved, iterations: wanted.iterations };
    },
    repay: (id: string, spend: Spend, ms: number): void => void chain.execute({ type: 'repay', id, spend, ms }, actor),
  };
}

/** Ends what dead runs left running, and charges each as far as its last heartbeat. */
export async function settleDeadRuns(project: Project): Promise<void> {
  for (const entry of entriesOf(project).filter((one) => !isAlive(one))) {
    await endTree({ mark: entry.holder.mark, leaders: [] });
    const { id, goal, beat } = entry;
    project.database.transaction(() => {
      if (goal !== null) sponsorOf(project, goal).repay(id, beat.spend, beat.unbookedMs);
      dropRun(project.database, id);
    });
  }
}

/** Anyone may stop research: all of it, or what one goal pays for. Returns the ids of the runs. */
export async function stopResearch(project: Project, goal?: string): Promise<string[]> {
  const chosen = (): RunEntry[] => entriesOf(project).filter((entry) => goal === undefined || entry.goal === goal);
  const ids = chosen().map(({ id }) => id);
  for (const id of ids) askToStop(project.database, id, 'Stopped by `goalseal stop`.');
  const deadline = Date.now() + PATIENCE_MS;
  while (chosen().some(isAlive) && Date.now() < deadline) await sleep(20);
  await settleDeadRuns(project);
  return ids;
}
