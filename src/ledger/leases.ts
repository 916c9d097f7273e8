import type { Spend } from '../goal/state/budget.ts';
import type { Database } from './database.ts';
import type { GoalEntry } from './registry.ts';

export interface Holder {
  /** Also the mark that every process started by this holder carries. */
  mark: string;
  /** Process ids mean something only on the same machine. */
  machine: string;
  pid: number;
  startedAt: string;
}

/** One line of what a runner is doing. It is outside text. */
export interface Activity {
  at: number;
  text: string;
}

/** A sign of life, with what would be charged if it were the last. */
export interface Beat {
  at: number;
  unbookedMs: number;
  spend: Spend;
  lately?: Activity[];
}

/** Leases live beside the chain, not in it: a heartbeat is not history. */
export interface Lease {
  slug: string;
  key: number;
  folder: string;
  holder: Holder;
  beat: Beat;
}

export function allLeases(database: Database): Lease[] {
  return database
    .all<{ slug: string; key: number; folder: string; holder: string; beat: string }>(
      'SELECT slug, key, leases.folder, holder, beat FROM leases JOIN goals ON key = goal',
    )
    .map((row) => {
      try {
        return { ...row, holder: JSON.parse(row.holder), beat: JSON.parse(row.beat) };
      } catch {
        throw database.damaged(`the lease of ${row.slug} cannot be read`);
      }
    });
}

export function leaseOn(database: Database, { key }: GoalEntry): Lease | undefined {
  return allLeases(database).find((lease) => lease.key === key);
}

export function putLease(database: Database, { key, folder }: GoalEntry, holder: Holder, beat: Beat): void {
  database.run(
    'INSERT OR REPLACE INTO leases VALUES (?, ?, ?, ?)',
    key,
    folder,
    JSON.stringify(holder),
    JSON.stringify(beat),
  );
}

export function renewLease(database: Database, { key }: GoalEntry, holder: Holder, beat: Beat): void {
  database.run(
    'UPDATE leases SET beat = ? WHERE goal = ? AND holder = ?',
    JSON.stringify(beat),
    key,
    JSON.stringify(holder),
  );
}

export function dropLease(database: Database, { key }: GoalEntry): void {
  database.run('DELETE FROM leases WHERE goal = ?', key);
}
