import type { Rows } from '../../ledger/rows.ts';

/** The tables that another worker needs. Any other, such as the undo history of an agent's edits, stays on its worker. */
const SHARED_TABLES = new Set([
  ...['goals', 'events', 'heads', 'leases', 'blobs', 'plans', 'action_stats'],
  ...['signals', 'signal_origins', 'signal_aliases', 'sightings'],
]);

export function selectSharedRows({ format, tables }: Rows): Rows {
  return { format, tables: Object.fromEntries(Object.entries(tables).filter(([name]) => SHARED_TABLES.has(name))) };
}

/** Every cell of `rows` as text, with blobs decoded. */
export function getRowText({ tables }: Rows): string {
  const cells = Object.values(tables).flat(2);
  return cells.map((cell) => (cell && typeof cell === 'object' ? Buffer.from(cell.base64, 'base64') : cell)).join('\n');
}
