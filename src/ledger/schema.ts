/**
 * Stored as SQLite's user_version. A release raises it if an earlier one would misread its tables or events. The reducer
 * needs no new format: see projection.ts.
 */
export const FORMAT = 2;

/** The SQL that takes a ledger from each format to the next. Format 2 has the tables of format 1. */
export const MIGRATIONS: Record<number, string> = { 1: '' };

/** The tables of format 1. A new ledger starts from them and runs every migration, so it equals a migrated one. */
export const TABLES = `
  CREATE TABLE goals (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    slug TEXT NOT NULL,
    root TEXT NOT NULL,
    folder TEXT NOT NULL,
    UNIQUE (folder, slug)
  ) STRICT;

  CREATE TABLE branches (goal INTEGER PRIMARY KEY, folder TEXT, branch TEXT NOT NULL) STRICT;
  CREATE INDEX branches_by_folder ON branches (folder);

  CREATE TABLE events (
    goal INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    type TEXT NOT NULL,
    hash TEXT NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (goal, seq)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE heads (
    goal INTEGER PRIMARY KEY,
    seq INTEGER NOT NULL,
    hash TEXT NOT NULL,
    checksum TEXT NOT NULL,
    state TEXT NOT NULL
  ) STRICT;

  CREATE TABLE leases (
    goal INTEGER PRIMARY KEY,
    folder TEXT NOT NULL,
    holder TEXT NOT NULL,
    beat TEXT NOT NULL
  ) STRICT;

  CREATE TABLE blobs (digest TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT;

  CREATE TABLE signals (
    key INTEGER PRIMARY KEY,
    stream TEXT NOT NULL,
    id TEXT NOT NULL,
    batch TEXT NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (stream, id)
  ) STRICT;
  CREATE INDEX signals_by_batch ON signals (batch);

  CREATE TABLE signal_origins (
    signal INTEGER NOT NULL,
    source TEXT NOT NULL,
    place TEXT NOT NULL,
    PRIMARY KEY (signal, source)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE signal_aliases (
    stream TEXT NOT NULL,
    name TEXT NOT NULL,
    signal INTEGER NOT NULL,
    PRIMARY KEY (stream, name)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE plans (owner TEXT PRIMARY KEY, steps TEXT NOT NULL) STRICT;

  CREATE TABLE edits (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    store TEXT NOT NULL,
    task TEXT NOT NULL,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    "from" TEXT NOT NULL,
    "to" TEXT NOT NULL,
    at INTEGER NOT NULL,
    undone_by INTEGER
  ) STRICT;
  CREATE INDEX edits_by_store ON edits (store);
  CREATE INDEX edits_by_task ON edits (store, task);

  CREATE TABLE edit_calls (
    store TEXT NOT NULL,
    call TEXT NOT NULL,
    snapshot TEXT NOT NULL,
    seq INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (store, call)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE research_runs (id TEXT PRIMARY KEY, folder TEXT NOT NULL, body TEXT NOT NULL, stop TEXT) STRICT;
  CREATE TABLE action_stats (
    folder TEXT NOT NULL,
    work TEXT NOT NULL,
    runs INTEGER NOT NULL,
    successes INTEGER NOT NULL,
    ms INTEGER NOT NULL,
    PRIMARY KEY (folder, work)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE guard_counts (name TEXT PRIMARY KEY, total INTEGER NOT NULL) STRICT;

  CREATE TABLE sightings (
    stream TEXT NOT NULL,
    source TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    digest TEXT NOT NULL,
    place TEXT NOT NULL,
    PRIMARY KEY (stream, source, kind, key)
  ) STRICT, WITHOUT ROWID;
`;
