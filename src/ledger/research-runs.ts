import type { Database } from './database.ts';
import type { Beat, Holder } from './leases.ts';

/**
 * A run of research or of a dossier, for as long as it works. It is held as a lease is, but shuts nobody out, since it
 * changes no file of the project. It holds no text, so that a record which is declined leaves none behind.
 */
export interface RunEntry {
  id: string;
  kind: 'research' | 'synthesis' | 'dossier';
  /** The slug of the goal whose budget pays for it. */
  goal: string | null;
  startedAt: number;
  holder: Holder;
  beat: Beat;
}

export function runsIn(database: Database, folder: string): RunEntry[] {
  const rows = database.all<{ body: string }>('SELECT body FROM research_runs WHERE folder = ? ORDER BY id', folder);
  return rows.map(({ body }) => JSON.parse(body));
}

export function addRun(database: Database, folder: string, entry: RunEntry): void {
  database.run('INSERT INTO research_runs VALUES (?, ?, ?, NULL)', entry.id, folder, JSON.stringify(entry));
}

export function renewRun(database: Database, entry: RunEntry): void {
  database.run('UPDATE research_runs SET body = ? WHERE id = ?', JSON.stringify(entry), entry.id);
}

export function askToStop(database: Database, id: string, cause: string): void {
  database.run('UPDATE research_runs SET stop = ? WHERE id = ?', cause, id);
}

/** Why it must stop, or null. One that was given up for dead must stop too. */
export function stopOf(database: Database, id: string): string | null {
  const row = database.get<{ stop: string | null }>('SELECT stop FROM research_runs WHERE id = ?', id);
  return row ? row.stop : 'It was silent for too long.';
}

export function dropRun(database: Database, id: string): void {
  database.run('DELETE FROM research_runs WHERE id = ?', id);
}
