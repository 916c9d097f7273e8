import { isDeepStrictEqual } from 'node:util';
import type { Command } from '../goal/machine/commands.ts';
import { decide } from '../goal/machine/decide.ts';
import type { Actor, EventOf, GoalEvent, Recorded } from '../goal/machine/events.ts';
import { evolve } from '../goal/machine/evolve.ts';
import { Refusal } from '../goal/refusal.ts';
import { type GoalState, initialState } from '../goal/state/state.ts';
import type { Database } from './database.ts';
import { digestOf } from './digest.ts';
import { createChecksum, PROJECTION_VERSION, parseChecksum } from './projection.ts';
import type { GoalEntry } from './registry.ts';
import { type StoredEvent, upcastEvent } from './upcast.ts';

const PAGE_SIZE = 2000;
const STRETCH = 500;

/** Events with the hash of the one before each, so that any of them can be checked alone. */
const LINKED = `SELECT seq, type, hash, body, (SELECT hash FROM events WHERE goal = e.goal AND seq = e.seq - 1) AS previous
  FROM events e WHERE goal = ?`;

interface Head {
  seq: number;
  hash: string;
  state: GoalState;
}

interface EventRow {
  seq: number;
  type: string;
  hash: string;
  body: string;
  previous: string | null;
}

/** One goal's hash-chained events, with their fold stored beside them so that no call costs more as they grow. */
export class Chain {
  #cached: (Head & { checksum: string }) | null = null;

  constructor(
    readonly database: Database,
    readonly entry: GoalEntry,
  ) {}

  get state(): GoalState {
    return this.head().state;
  }

  /** The only way in: decides `command` on the latest state, and makes the events durable before it returns. */
  execute(command: Command, actor: Actor, at = Date.now()): GoalState {
    const { database, entry } = this;
    return database.transaction(() => {
      let { seq, hash, state } = this.head();
      const decision = decide(state, command, { actor, at });
      if (decision instanceof Refusal) throw decision;
      if (decision.length === 0) return state;
      for (const event of decision) {
        const recorded = { seq: ++seq, at, actor, ...event };
        const body = JSON.stringify(recorded);
        hash = digestOf(hash + body);
        state = evolve(state, recorded);
        database.run('INSERT INTO events VALUES (?, ?, ?, ?, ?)', entry.key, seq, event.type, hash, body);
      }
      const stored = JSON.stringify(state);
      const checksum = createChecksum(hash, stored);
      database.run(
        `INSERT INTO heads VALUES (?, ?, ?, ?, ?) ON CONFLICT (goal) DO UPDATE
         SET seq = excluded.seq, hash = excluded.hash, checksum = excluded.checksum, state = excluded.state`,
        entry.key,
        seq,
        hash,
        checksum,
        stored,
      );
      this.#cached = { seq, hash, state, checksum };
      return state;
    });
  }

  /** The stored fold, checked against its checksum and the newest event, and rebuilt if another reducer stored it. */
  head(): Head {
    const { key, slug, id } = this.entry;
    const cached = this.#cached;
    const row = this.database.get<{
      seq: number | null;
      hash: string;
      checksum: string;
      state: string;
      tip: string | null;
    }>(
      `SELECT seq, hash, checksum, iif(checksum = ?2, '', state) AS state,
         (SELECT seq || ':' || hash FROM events WHERE goal = ?1 ORDER BY seq DESC LIMIT 1) AS tip
       FROM (SELECT 1) LEFT JOIN heads ON goal = ?1`,
      key,
      cached?.checksum ?? null,
    );
    if (!row || (row.seq === null && row.tip === null)) return { seq: 0, hash: id, state: initialState(slug) };
    if (row.seq === null || row.tip !== `${row.seq}:${row.hash}`) {
      throw this.database.damaged(`the newest event of ${slug} is not the one recorded`);
    }
    if (cached?.checksum === row.checksum) return cached;
    const { seq, hash, checksum } = row;
    const { version, digest } = parseChecksum(checksum);
    if (digestOf(hash + row.state) !== digest) throw this.database.damaged(`the state of ${slug} was altered`);
    this.#cached =
      version === PROJECTION_VERSION
        ? { seq, hash, checksum, state: JSON.parse(row.state) }
        : this.#rebuildHead(seq, hash, checksum);
    return this.#cached;
  }

  /** The replay holds no lock: events up to `seq` never change, and the result is stored only if the head has not moved. */
  #rebuildHead(seq: number, hash: string, oldChecksum: string): Head & { checksum: string } {
    const stateJson = JSON.stringify(this.#replayEvents(seq));
    const head = { seq, hash, checksum: oldChecksum, state: JSON.parse(stateJson) as GoalState };
    // A format 1 program may still be running this goal, and would report a versioned checksum as damage.
    if (head.state.leased && parseChecksum(oldChecksum).version === null) return head;
    const checksum = createChecksum(hash, stateJson);
    const sql = 'UPDATE heads SET checksum = ?, state = ? WHERE goal = ? AND checksum = ?';
    try {
      this.database.transaction(() => this.database.run(sql, checksum, stateJson, this.entry.key, oldChecksum));
      return { ...head, checksum };
    } catch (error) {
      // The stored state is only a cache, so a reader that cannot write goes on. A writer's transaction may be lost by now.
      if (this.database.isInTransaction) throw error;
      return head;
    }
  }

  #replayEvents(lastSeq: number): GoalState {
    let state = initialState(this.entry.slug);
    for (let after = 0; after < lastSeq; after += PAGE_SIZE) {
      state = this.#stretch(after, Math.min(lastSeq, after + PAGE_SIZE)).reduce(evolve, state);
    }
    return state;
  }

  /** Walks the whole chain, and folds it again to compare with the stored state. */
  verify(): Head {
    const head = this.head();
    const { slug } = this.entry;
    const state = this.#replayEvents(head.seq);
    if (!isDeepStrictEqual(JSON.parse(JSON.stringify(state)), JSON.parse(JSON.stringify(head.state)))) {
      throw this.database.damaged(`the state of ${slug} does not follow from its events`);
    }
    return head;
  }

  /**
   * A check at a bounded cost: the whole of a short chain. Of a long one it takes the newest
   * stretch and an older one, and the runs go round those in turn.
   */
  audit(): void {
    const { seq, state } = this.head();
    if (seq <= 2 * STRETCH) return void this.verify();
    const older = Math.ceil(seq / STRETCH) - 1;
    // A lap that grew with the chain could keep ahead of the runs, and never be finished.
    const lap = 2 ** Math.ceil(Math.log2(older));
    const turn = (state.generation % lap) % older;
    for (const after of [turn * STRETCH, seq - STRETCH]) this.#stretch(after, after + STRETCH);
  }

  /** The newest event of a type that passes `test` and precedes `until`. It reads no further back than it must. */
  latest<Type extends GoalEvent['type']>(
    type: Type,
    test: (event: EventOf<Type>) => boolean = () => true,
    until = Number.MAX_SAFE_INTEGER,
  ): EventOf<Type> | undefined {
    for (let before = until; ; ) {
      const [event] = this.#read<EventOf<Type> & Recorded>(
        'seq < ? AND type = ? ORDER BY seq DESC LIMIT 1',
        before,
        type,
      );
      if (!event || test(event)) return event;
      before = event.seq;
    }
  }

  /** The events of a type that follow `seq`, oldest first. */
  since<Type extends GoalEvent['type']>(seq: number, type: Type, limit = -1): EventOf<Type>[] {
    return this.#read('seq > ? AND type = ? ORDER BY seq LIMIT ?', seq, type, limit);
  }

  /** At most `limit` events of any type that come just before `seq`, oldest first. */
  before(seq: number, limit: number): Recorded[] {
    return this.#read<Recorded>('seq < ? ORDER BY seq DESC LIMIT ?', seq, limit).reverse();
  }

  /** At most `limit` events that follow `seq`, oldest first, as they were hashed. */
  getStoredEvents(seq: number, limit: number): StoredEvent[] {
    return this.#readStored('seq > ? ORDER BY seq LIMIT ?', seq, limit);
  }

  #stretch(after: number, last: number): Recorded[] {
    const events = this.#read<Recorded>('seq > ? AND seq <= ? ORDER BY seq', after, last);
    // Any other gap shows in the event that follows it.
    if (events.at(-1)?.seq !== last) throw this.#altered((events.at(-1)?.seq ?? after) + 1);
    return events;
  }

  #read<Event>(condition: string, ...values: (string | number)[]): Event[] {
    return this.#readStored(condition, ...values).map(upcastEvent) as Event[];
  }

  /** Every event leaves the database through here, so nothing is ever made of one that was altered. */
  #readStored(condition: string, ...values: (string | number)[]): StoredEvent[] {
    const { key, id } = this.entry;
    return this.database.all<EventRow>(`${LINKED} AND ${condition}`, key, ...values).map((row) => {
      const previous = row.seq === 1 ? id : row.previous;
      if (previous === null) throw this.#altered(row.seq - 1);
      const event = digestOf(previous + row.body) === row.hash ? JSON.parse(row.body) : null;
      if (event?.type !== row.type || event.seq !== row.seq) throw this.#altered(row.seq);
      return event;
    });
  }

  #altered(seq: number): Refusal {
    return this.database.damaged(`event ${seq} of ${this.entry.slug} is missing or altered`);
  }
}
