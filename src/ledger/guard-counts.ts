import type { Database } from './database.ts';

/** Writes refused, secrets redacted and injection attempts withheld, in this home. */
export type GuardCounts = Record<'refused' | 'redacted' | 'withheld', number>;

export const NO_COUNTS: GuardCounts = { refused: 0, redacted: 0, withheld: 0 };

export function tally(database: Database, counts: Partial<GuardCounts>): void {
  for (const [name, amount] of Object.entries(counts)) {
    if (amount === 0) continue;
    database.run(
      'INSERT INTO guard_counts VALUES (?, ?) ON CONFLICT DO UPDATE SET total = total + excluded.total',
      name,
      amount,
    );
  }
}

export function guardCounts(database: Database): GuardCounts {
  const rows = database.all<{ name: string; total: number }>('SELECT name, total FROM guard_counts');
  return { ...NO_COUNTS, ...Object.fromEntries(rows.map(({ name, total }) => [name, total])) };
}
