import type { Database } from './database.ts';

export interface ActionStats {
  runs: number;
  successes: number;
  meanMs: number;
}

/** `work` is a digest of the command or task, so the goals of one project learn from each other. */
export function recordRun(database: Database, folder: string, work: string, succeeded: boolean, ms: number): void {
  database.run(
    `INSERT INTO action_stats VALUES (?, ?, 1, ?, ?) ON CONFLICT (folder, work) DO UPDATE
     SET runs = runs + 1, successes = successes + excluded.successes, ms = ms + excluded.ms`,
    ...[folder, work, Number(succeeded), ms],
  );
}

export function statsOf(database: Database, folder: string, work: string): ActionStats | null {
  const sql = 'SELECT runs, successes, ms / runs AS meanMs FROM action_stats WHERE folder = ? AND work = ?';
  const row = database.get<ActionStats>(sql, folder, work);
  return row ? { ...row } : null;
}
