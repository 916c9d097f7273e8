import { existsSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type * as Sqlite from '@photostructure/sqlite';
import { messageOf, Refusal } from '../goal/refusal.ts';
import { backUpDatabase } from './backup.ts';
import { FORMAT, MIGRATIONS, TABLES } from './schema.ts';
import { loadSqlite } from './sqlite.ts';

type Value = string | number | Uint8Array | null;

const BUSY_TIMEOUT_MS = 20_000;
const RETRY_INTERVAL_MS = 10;
const FILE_NAME = 'ledger.sqlite';

export function createNewerFormatError(ledgerName: string, format: number): Refusal {
  return new Refusal('damaged', `${ledgerName} is in format ${format}, from a newer goalseal.`, 'Upgrade goalseal.');
}

/** The one SQLite file of a home. Failures leave it as refusals that name their cause. */
export class Database {
  readonly path: string;
  readonly #connection: Sqlite.DatabaseSyncInstance;
  readonly #statements = new Map<string, Sqlite.StatementSyncInstance>();
  #inTransaction = false;
  /** Why the ledger is still in an older format, and so open for reading only. */
  #migrationError: unknown;

  static exists(home: string): boolean {
    return existsSync(join(home, FILE_NAME));
  }

  constructor(readonly home: string) {
    this.path = join(home, FILE_NAME);
    // SQLite takes an empty file for a new database. Snapshots beside it show that it once held goals.
    if (statSync(this.path, { throwIfNoEntry: false })?.size === 0 && existsSync(join(home, 'snapshots'))) {
      throw this.damaged('it is empty');
    }
    this.#connection = this.#guard(() => {
      mkdirSync(home, { recursive: true, mode: 0o700 });
      return new (loadSqlite().DatabaseSync)(this.path, { timeout: BUSY_TIMEOUT_MS });
    });
    const format = this.#format();
    this.#exec('PRAGMA synchronous = FULL; PRAGMA fullfsync = ON');
    if (format === 0) this.#migrate();
    else if (format < FORMAT) this.#migrateOrOpenReadOnly();
  }

  get isInTransaction(): boolean {
    return this.#inTransaction;
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#guard(() => this.#prepare(sql).get(...values) as Row | undefined);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#guard(() => this.#prepare(sql).all(...values) as Row[]);
  }

  run(sql: string, ...values: Value[]): void {
    this.#guard(() => this.#prepare(sql).run(...values));
  }

  /** Takes the write lock at once, so that what `work` reads still holds when it writes. Nested calls join in. */
  transaction<Result>(work: () => Result): Result {
    if (this.#inTransaction) return work();
    this.run('BEGIN IMMEDIATE');
    this.#inTransaction = true;
    try {
      // A newer goalseal may have migrated the ledger since this connection was opened.
      this.#format();
      const result = work();
      this.run('COMMIT');
      return result;
    } catch (error) {
      if (this.#connection.isTransaction) this.run('ROLLBACK');
      throw error;
    } finally {
      this.#inTransaction = false;
    }
  }

  /** Differs from its last value if any process has written since. */
  writes(): string {
    return JSON.stringify(this.get('SELECT data_version, total_changes() FROM pragma_data_version'));
  }

  close(): void {
    this.#connection.close();
  }

  damaged(problem: string): Refusal {
    return new Refusal(
      'damaged',
      `The ledger ${this.path} is damaged: ${problem}.`,
      'It has been left as it is. Restore it from a backup, or sign the goal again under a new name or GOALSEAL_HOME.',
    );
  }

  #format(): number {
    const format = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (format <= FORMAT) return format;
    throw createNewerFormatError(this.path, format);
  }

  /** One transaction, so a crash leaves the old format whole, and of several processes only the first has work to do. */
  #migrate(): void {
    // A restored backup has a rollback journal, as a new file does.
    this.#useWriteAheadLog();
    this.transaction(() => {
      const format = this.#format();
      if (format === FORMAT) return;
      if (format === 0) this.#exec(TABLES);
      else this.#guard(() => backUpDatabase(this.path, `${this.path}.format-${format}.bak`, BUSY_TIMEOUT_MS));
      for (let from = format || 1; from < FORMAT; from++) this.#exec(MIGRATIONS[from] ?? '');
      this.#exec(`PRAGMA user_version = ${FORMAT}`);
    });
  }

  /** In a sandbox or on a full disk the goals can still be read. A write then fails with the migration's error. */
  #migrateOrOpenReadOnly(): void {
    try {
      this.#migrate();
    } catch (error) {
      if (this.#format() === FORMAT) return;
      this.#migrationError = error;
      this.#exec('PRAGMA query_only = ON');
    }
  }

  // SQLite does not wait for the lock that this switch needs, and several processes may be first at once.
  #useWriteAheadLog(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.#exec('PRAGMA journal_mode = WAL');
        return;
      } catch (error) {
        if (!/locked/.test(messageOf(error)) || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_INTERVAL_MS);
      }
    }
  }

  #exec(sql: string): void {
    this.#guard(() => this.#connection.exec(sql));
  }

  #prepare(sql: string): Sqlite.StatementSyncInstance {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      const cause = messageOf(error);
      if (this.#migrationError && /readonly/.test(cause)) throw this.#migrationError;
      if (/malformed|not a database|no such (table|column)|already exists/.test(cause)) throw this.damaged(cause);
      throw new Refusal(
        'unavailable',
        `The ledger ${this.path} cannot be used: ${cause}.`,
        'Check that its folder is writable and its disk has room, or point GOALSEAL_HOME at one that is.',
      );
    }
  }
}
