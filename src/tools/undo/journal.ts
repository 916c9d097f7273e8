import type { Database } from '../../ledger/database.ts';

/** A change to the files: the agent's, or one that took some of those back. */
export interface Edit {
  seq: number;
  task: string;
  kind: 'edit' | 'undo' | 'redo';
  label: string;
  from: string;
  to: string;
  at: number;
}

/** A tool call that has begun: the files as they were, and the newest edit at that time. */
export interface OpenCall {
  snapshot: string;
  seq: number;
}

/** The edits of one project, in order. `store` names the snapshots that they point to. */
export class Journal {
  constructor(
    private readonly database: Database,
    readonly store: string,
  ) {}

  get newestSeq(): number {
    return this.#select('TRUE ORDER BY seq DESC LIMIT 1')[0]?.seq ?? 0;
  }

  /** When the oldest thing that is kept was written. */
  get oldestAt(): number {
    const sql = 'SELECT min(at) AS at FROM edit_calls WHERE store = ?';
    const call = this.database.get<{ at: number | null }>(sql, this.store)?.at ?? Infinity;
    return Math.min(call, this.#select('TRUE ORDER BY seq LIMIT 1')[0]?.at ?? Infinity);
  }

  get newestTask(): string | undefined {
    return this.#select('TRUE ORDER BY seq DESC LIMIT 1')[0]?.task;
  }

  /** The newest `most` entries of a task that have not been taken back, oldest first. */
  standing(task: string, kind: Edit['kind'], most = -1): Edit[] {
    const sql = 'task = ? AND kind = ? AND undone_by IS NULL ORDER BY seq DESC LIMIT ?';
    return this.#select(sql, task, kind, most).reverse();
  }

  since(seq: number): Edit[] {
    return this.#select('seq > ? ORDER BY seq', seq);
  }

  open(call: string, snapshot: string): void {
    const values = [this.store, call, snapshot, this.newestSeq, Date.now()];
    this.database.run('REPLACE INTO edit_calls VALUES (?, ?, ?, ?, ?)', ...values);
  }

  close(call: string): OpenCall | undefined {
    const sql = 'DELETE FROM edit_calls WHERE store = ? AND call = ? RETURNING snapshot, seq';
    return this.database.all<OpenCall>(sql, this.store, call)[0];
  }

  /** Does nothing, and says so, if another writer has added an entry after `seq`. */
  appendAfter(seq: number, edit: Omit<Edit, 'seq' | 'at'>): boolean {
    return this.database.transaction(() => {
      if (this.newestSeq > seq) return false;
      this.append(edit, []);
      return true;
    });
  }

  /** Taking back an undo makes its edits stand again. */
  append({ task, kind, label, from, to }: Omit<Edit, 'seq' | 'at'>, takenBack: readonly Edit[]): void {
    this.database.transaction(() => {
      const sql = 'INSERT INTO edits (store, task, kind, label, "from", "to", at) VALUES (?, ?, ?, ?, ?, ?, ?)';
      this.database.run(sql, this.store, task, kind, label, from, to, Date.now());
      const own = this.newestSeq;
      for (const { seq } of takenBack) this.database.run('UPDATE edits SET undone_by = ? WHERE seq = ?', own, seq);
      if (kind !== 'redo') return;
      const revive = 'UPDATE edits SET undone_by = NULL WHERE store = ? AND task = ? AND undone_by = ?';
      for (const { seq } of takenBack) this.database.run(revive, this.store, task, seq);
    });
  }

  /** Forgets what was written before `time`. Gives the number of edits that went, and the snapshots still needed. */
  forgetBefore(time: number): { edits: number; needed: string[] } {
    const { database, store } = this;
    database.run('DELETE FROM edit_calls WHERE store = ? AND at < ?', store, time);
    const gone = database.all<Edit>('DELETE FROM edits WHERE store = ? AND at < ? RETURNING kind', store, time);
    const calls = database.all<OpenCall>('SELECT snapshot FROM edit_calls WHERE store = ?', store);
    const needed = [...this.since(0).flatMap(({ from, to }) => [from, to]), ...calls.map(({ snapshot }) => snapshot)];
    return { edits: gone.filter(({ kind }) => kind === 'edit').length, needed: [...new Set(needed)] };
  }

  #select(condition: string, ...values: (string | number)[]): Edit[] {
    return this.database.all<Edit>(`SELECT * FROM edits WHERE store = ? AND ${condition}`, this.store, ...values);
  }
}
