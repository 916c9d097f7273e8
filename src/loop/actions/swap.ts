import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isKnownGone, ownIdentity } from '../../process/identity.ts';
import { planRestoration, restore } from '../../workspace/restore.ts';
import type { Goal } from '../goal.ts';

/** Written before any file is swapped, so that a crash cannot lose the versions that were put aside. */
interface Swap {
  aside: string;
  laid: string;
  by: ReturnType<typeof ownIdentity>;
}

/** Does `work` with the project's files as in `tree`, and then swaps them back. What it changes is kept. */
export async function withSwapped<Result>(goal: Goal, tree: string, work: () => Promise<Result>): Promise<Result> {
  const swap = await planRestoration(goal.snapshots, tree, () => []);
  if (swap.changes.length === 0) return work();
  await restore(goal.snapshots, swap, () => {
    const path = journalOf(goal);
    const entry: Swap = { aside: swap.from, laid: swap.to, by: ownIdentity() };
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, JSON.stringify(entry), { flush: true });
    renameSync(`${path}.new`, path);
  });
  try {
    return await work();
  } finally {
    await swapBack(goal, () => true);
  }
}

/** Puts back what a process that has died had swapped. */
export function undoAbandonedSwap(goal: Goal): Promise<void> {
  return swapBack(goal, ({ by }) => isKnownGone(by));
}

export function isSwapped(goal: Goal): boolean {
  return existsSync(journalOf(goal));
}

async function swapBack(goal: Goal, isOurs: (swap: Swap) => boolean): Promise<void> {
  const path = journalOf(goal);
  const swap: Swap | null = existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null;
  if (!swap || !isOurs(swap)) return;
  const back = await planRestoration(goal.snapshots, swap.aside, (now) => [{ from: swap.laid, to: now }]);
  await restore(goal.snapshots, back, () => {});
  rmSync(path);
}

function journalOf({ database, chain }: Goal): string {
  return join(database.home, 'swaps', `${chain.entry.id}.json`);
}
