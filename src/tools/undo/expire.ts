import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, KEPT_MS } from '../expiry.ts';
import { type History, STORE_PREFIX, withHistory } from './history.ts';

/** A snapshot that is being taken now is in no entry yet. */
const GRACE_MS = 3600_000;

/** Forgets the edits of every project that are over a week old, and gives their number. */
export async function expireEdits(home: string): Promise<number> {
  const folder = join(home, 'snapshots');
  const stores = existsSync(folder) ? readdirSync(folder).filter((name) => name.startsWith(STORE_PREFIX)) : [];
  let edits = 0;
  for (const store of stores) {
    const isIdle = Date.now() - statSync(join(folder, store)).mtimeMs > GRACE_MS;
    await withHistory(
      { home, root: folder },
      async (history) => {
        const forgotten = history.journal.forgetBefore(Date.now() - KEPT_MS);
        edits += forgotten.edits;
        if (isIdle && forgotten.needed.length === 0) rmSync(join(folder, store), { recursive: true, force: true });
        else await keepOnly(history, forgotten.needed);
      },
      store,
    );
  }
  return edits;
}

/** Keeps a store from growing for someone who never runs `gc`. */
export async function expireDaily(history: History): Promise<void> {
  if (Date.now() - history.journal.oldestAt < KEPT_MS + DAY_MS) return;
  await keepOnly(history, history.journal.forgetBefore(Date.now() - KEPT_MS).needed);
}

async function keepOnly({ snapshots: { store } }: History, trees: readonly string[]): Promise<void> {
  writeFileSync(join(store.folder, 'packed-refs'), trees.map((tree) => `${tree} refs/kept/${tree}\n`).join(''));
  const before = new Date(Date.now() - GRACE_MS).toISOString();
  await store.git(['gc', '--quiet', `--prune=${before}`], { index: join(store.folder, 'index') });
}
