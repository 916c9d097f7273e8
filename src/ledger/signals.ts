import type { Listing, Reading, Sighting, Signal } from '../goal/state/signal.ts';
import type { Database } from './database.ts';
import { digestOf } from './digest.ts';
import { tally } from './guard-counts.ts';

const ID_DIGITS = 8;

interface Row {
  key: number;
  id: string;
  body: string;
}

/** Stores what is new among one observation's readings. `stream` is a goal or series, and `batch` the observation. */
export function admit(
  database: Database,
  stream: string,
  batch: string,
  readings: readonly Reading[],
): { fresh: number } {
  // Keys land all over their indexes: without up to 64 MiB of cache, a large batch rewrites the same pages.
  database.run('PRAGMA cache_size = -65536');
  return database.transaction(() => {
    const intake = new Intake(database, stream, batch);
    for (const reading of readings) {
      if (reading.kind === 'listing') intake.noticeRemovals(reading);
      else intake.take(reading);
    }
    return { fresh: intake.fresh };
  });
}

/** What was new in one observation, in the order of the goal's sources. */
export function signalsOf(database: Database, batch: string, limit = -1): Signal[] {
  return database
    .all<Row>('SELECT key, id, body FROM signals WHERE batch = ? ORDER BY key LIMIT ?', batch, limit)
    .map((row) => signalFrom(database, row));
}

export function countSignals(database: Database, batch: string): number {
  return database.get<{ total: number }>('SELECT count(*) AS total FROM signals WHERE batch = ?', batch)?.total ?? 0;
}

export function signalById(database: Database, stream: string, id: string): Signal | undefined {
  const row = database.get<Row>('SELECT key, id, body FROM signals WHERE stream = ? AND id = ?', stream, id);
  return row && signalFrom(database, row);
}

function signalFrom(database: Database, { key, id, body }: Row): Signal {
  const origins = database
    .all<{ source: string; place: string }>('SELECT source, place FROM signal_origins WHERE signal = ?', key)
    .map(({ source, place }) => ({ source, where: place }));
  try {
    return { id, ...JSON.parse(body), origins };
  } catch {
    throw database.damaged(`the signal ${id} cannot be read`);
  }
}

class Intake {
  fresh = 0;

  constructor(
    private readonly database: Database,
    private readonly stream: string,
    private readonly batch: string,
  ) {}

  take(sighting: Sighting): void {
    const { kind, source, key, digest } = sighting;
    const last = this.database.get<{ digest: string }>(
      'SELECT digest FROM sightings WHERE stream = ? AND source = ? AND kind = ? AND key = ?',
      ...[this.stream, source, kind, key],
    );
    if (last && (kind === 'item' || last.digest === digest)) return;
    this.database.run(
      'INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?, ?, ?)',
      ...[this.stream, source, kind, key, digest, sighting.where],
    );
    this.#attribute(sighting);
  }

  noticeRemovals({ source, prefix, keys }: Listing): void {
    const present = new Set(keys);
    const states = "FROM sightings WHERE stream = ? AND source = ? AND kind = 'state'";
    const known = this.database.all<{ key: string; place: string }>(`SELECT key, place ${states}`, this.stream, source);
    for (const { key, place } of known.filter(({ key }) => !present.has(key))) {
      this.database.run(`DELETE ${states} AND key = ?`, this.stream, source, key);
      if (!key.startsWith(prefix)) continue;
      const title = `${place} was removed`;
      const news = { title, text: '', time: null, digest: digestOf(title) };
      this.#attribute({ kind: 'state', source, key, aliases: [place], where: place, ...news });
    }
  }

  /** Adds the sighting to the signal that another source made of the same thing, or else to a new one. */
  #attribute(sighting: Sighting): void {
    const { kind, source, aliases, digest, where } = sighting;
    // A state may come back, so it is the same news only within one observation.
    const names = aliases.map((alias) => (kind === 'item' ? alias : `${this.batch} ${alias} ${digest}`));
    const signal = this.#twin(names, source) ?? this.#create(sighting);
    this.database.run('INSERT INTO signal_origins VALUES (?, ?, ?)', signal, source, where);
    for (const name of names) {
      this.database.run('INSERT OR REPLACE INTO signal_aliases VALUES (?, ?, ?)', this.stream, name, signal);
    }
  }

  // What one source tells apart stays apart: a status feed may give every entry the same link.
  #twin(names: string[], source: string): number | undefined {
    for (const name of names) {
      const twin = this.database.get<{ signal: number }>(
        `SELECT signal FROM signal_aliases AS known WHERE stream = ? AND name = ?
          AND NOT EXISTS (SELECT 1 FROM signal_origins WHERE signal = known.signal AND source = ?)`,
        ...[this.stream, name, source],
      );
      if (twin) return twin.signal;
    }
    return undefined;
  }

  #create({ kind, source, key, title, text, time, digest, guarded }: Sighting): number {
    const seed = [source, key, digest, kind === 'state' ? this.batch : ''].join(' ');
    const body = JSON.stringify({ title, text, time, digest });
    this.fresh++;
    if (guarded) tally(this.database, guarded);
    // Ids this short can collide, and then the next one in line is taken.
    for (let hash = digestOf(seed); ; hash = digestOf(hash)) {
      const row = this.database.get<{ key: number }>(
        'INSERT OR IGNORE INTO signals (stream, id, batch, body) VALUES (?, ?, ?, ?) RETURNING key',
        ...[this.stream, `s${hash.slice(0, ID_DIGITS)}`, this.batch, body],
      );
      if (row) return row.key;
    }
  }
}
