import { randomUUID } from 'node:crypto';
import type { Database } from './database.ts';

/** Where a goal lives. `folder` identifies the project's folder itself, so it survives a move and not a copy. */
export interface Place {
  root: string;
  folder: string;
}

export interface GoalEntry extends Place {
  key: number;
  id: string;
  slug: string;
  /** Set once the goal has been run in a worktree. */
  branch?: Branch;
  /** Set where `root` and `folder` are those of a worktree: the root of the project itself. */
  project?: string;
}

export interface Branch {
  name: string;
  /** Where the project lies in the branch's worktree. Null once the goal has ended and that is removed. */
  worktree: Place | null;
  /** The top of that worktree. */
  top?: string;
  /** A folder with the files from the worktree that no commit holds. */
  leftovers?: string;
  /** What the commits have left out, and why. */
  omitted?: string[];
  /** The branch's commit when a run began, until that run's work is committed. Later commits may be an agent's. */
  runBase?: string;
  /** Lent files were copied to the worktree, so these stand in for the fingerprints of one revision of the signature. */
  lent?: { revision: number; fingerprints: string; inputs?: LocalInputs };
}

/** What a fleet worker has in place of the inputs that the ledger names, which never left the worker before it. */
export interface LocalInputs {
  /** For the seal's ignored inputs. */
  signedTree: string;
  /** For the ignored inputs in each turn's result, by the turn's id. */
  treeByTurn: Record<string, string>;
  /** The digest of the stored seal of the files above the project. */
  outside?: string;
}

const IN_FOLDER = 'goals.folder = ?1 OR key IN (SELECT goal FROM branches WHERE folder = ?1)';

function entriesWhere(database: Database, condition: string, value: string): GoalEntry[] {
  const sql = `SELECT goals.*, branch FROM goals LEFT JOIN branches ON goal = key WHERE ${condition}`;
  return database
    .all<Omit<GoalEntry, 'branch'> & { branch: string | null }>(sql, value)
    .map(({ branch, ...entry }) => (branch ? { ...entry, branch: JSON.parse(branch) } : entry));
}

/** The goals of a project, or the one goal of a worktree. */
export function entriesIn(database: Database, folder: string): GoalEntry[] {
  return entriesWhere(database, IN_FOLDER, folder);
}

export function hasEntriesIn(database: Database, folder: string): boolean {
  return entriesWhere(database, `${IN_FOLDER} LIMIT 1`, folder).length > 0;
}

/** Every goal of every project, with the number of its newest event. */
export function allEntries(database: Database): (GoalEntry & { seq: number | null })[] {
  return database.all('SELECT goals.*, seq FROM goals LEFT JOIN heads ON goal = key');
}

export function entryWithId(database: Database, id: string): GoalEntry | undefined {
  return entriesWhere(database, 'id = ?', id)[0];
}

/** The entry with the place where the goal's work is done. */
export function atWork(entry: GoalEntry): GoalEntry {
  return entry.branch?.worktree ? { ...entry, ...entry.branch.worktree, project: entry.root } : entry;
}

export function putBranch(database: Database, { key }: GoalEntry, branch: Branch): void {
  const sql = 'INSERT OR REPLACE INTO branches VALUES (?, ?, ?)';
  database.run(sql, key, branch.worktree?.folder || null, JSON.stringify(branch));
}

export function register(database: Database, slug: string, { root, folder }: Place): GoalEntry {
  const sql = `INSERT INTO goals (id, slug, root, folder) VALUES (?, ?, ?, ?)
    ON CONFLICT (folder, slug) DO UPDATE SET root = excluded.root RETURNING *`;
  return database.all<GoalEntry>(sql, randomUUID(), slug, root, folder)[0] as GoalEntry;
}

export function relocate(database: Database, entry: GoalEntry, { root, folder }: Place): GoalEntry {
  database.run('UPDATE goals SET root = ?, folder = ? WHERE key = ?', root, folder, entry.key);
  return { ...entry, root, folder };
}
