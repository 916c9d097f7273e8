import { createNewerFormatError, type Database } from './database.ts';
import { FORMAT } from './schema.ts';

type Cell = string | number | null | { base64: string };

/** A whole ledger, or what it has gained: the new rows of the tables that only grow, and all of any other that changed. */
export interface Rows {
  format: number;
  tables: Record<string, Cell[][]>;
}

/** Each with a column that rises. A home that is shipped holds one goal. */
const GROWING: Record<string, string> = { events: 'seq', blobs: 'rowid' };

function tablesOf(database: Database): string[] {
  const sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'";
  return database.all<{ name: string }>(sql).map(({ name }) => name);
}

function cellsOf(row: object): Cell[] {
  return Object.values(row).map((value) =>
    value instanceof Uint8Array ? { base64: Buffer.from(value).toString('base64') } : value,
  );
}

/** Reads a ledger piece by piece, so that each piece costs only what is new in it. */
export class RowReader {
  readonly #marks = new Map<string, number | string>();

  constructor(private readonly database: Database) {}

  next(): Rows {
    const { database } = this;
    const changed = (name: string): [string, Cell[][]][] => {
      const [rising, mark] = [GROWING[name], this.#marks.get(name)];
      const rows = rising
        ? database.all<object>(`SELECT * FROM ${name} WHERE ${rising} > ?`, mark ?? 0)
        : database.all<object>(`SELECT * FROM "${name}"`);
      const cells = rows.map(cellsOf);
      const now = rising
        ? database.get<{ top: number }>(`SELECT max(${rising}) AS top FROM ${name}`)?.top
        : JSON.stringify(cells);
      this.#marks.set(name, now ?? 0);
      return now === mark ? [] : [[name, cells]];
    };
    return database.transaction(() => ({
      format: FORMAT,
      tables: Object.fromEntries(tablesOf(database).flatMap(changed)),
    }));
  }
}

export function putRows(database: Database, { format, tables }: Rows): void {
  // Rows of format 1 fit the tables as they are, and `Chain` rebuilds the state in them.
  if (!(format <= FORMAT)) throw createNewerFormatError('The remote ledger', format);
  for (const name of tablesOf(database)) {
    const rows = tables[name];
    if (rows && !GROWING[name]) database.run(`DELETE FROM "${name}"`);
    for (const row of rows ?? []) {
      const values = row.map((cell) => (cell && typeof cell === 'object' ? Buffer.from(cell.base64, 'base64') : cell));
      database.run(`INSERT INTO "${name}" VALUES (${row.map(() => '?')})`, ...values);
    }
  }
}
