import { Database } from '../ledger/database.ts';
import { digestOf } from '../ledger/digest.ts';
import { folderIdentity } from '../workspace/project.ts';

/** Names a project as its goals do: a move keeps the name, and a copy gets another. */
export function projectKey(root: string): string {
  return digestOf(folderIdentity(root) ?? root).slice(0, 16);
}

/** A tool holds no connection between its calls, since it may live in a server for days. */
export function withLedger<Result>(home: string, work: (database: Database) => Result): Result {
  const database = new Database(home);
  try {
    return work(database);
  } finally {
    database.close();
  }
}
