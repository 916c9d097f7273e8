import { Database } from '../../ledger/database.ts';
import { Snapshots } from '../../workspace/snapshots.ts';
import { projectKey } from '../storage.ts';
import type { ToolContext } from '../tool.ts';
import { Journal } from './journal.ts';

/** Edits have a snapshot store apart from any goal's, so that expiry can never touch what a signature rests on. */
export const STORE_PREFIX = 'edits-';

export interface History {
  journal: Journal;
  snapshots: Snapshots;
}

export async function withHistory<Result>(
  { home, root }: Pick<ToolContext, 'home' | 'root'>,
  work: (history: History) => Promise<Result>,
  store: string = STORE_PREFIX + projectKey(root),
): Promise<Result> {
  const database = new Database(home);
  try {
    return await work({ journal: new Journal(database, store), snapshots: new Snapshots(home, store, root, []) });
  } finally {
    database.close();
  }
}
