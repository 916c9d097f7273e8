import { existsSync, mkdirSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { digestOf } from '../../ledger/digest.ts';
import { loadSqlite } from '../../ledger/sqlite.ts';
import { settledStampOf } from '../../workspace/lent/content.ts';
import { startWatching, stopWatching, watchFolder } from './changes.ts';
import { firstOf, type Item, type Tree } from './tree.ts';

/** A smaller tree is looked over at every search, which takes a few milliseconds and cannot miss anything. */
const WATCH_FROM_ITEMS = 1000;
const WAIT_MS = 120_000;

// The words only: the text stays in the notes, and the file can be deleted at any time.
const TABLES = `
  CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(
    path, body, places, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
  )`;

export function cacheFolder(home: string): string {
  return join(home, 'cache');
}

function fileOf({ context, folder }: Tree): string {
  return join(cacheFolder(context.home), `memory-1-${digestOf(folder).slice(0, 16)}.sqlite`);
}

export function dropCache(tree: Tree): void {
  stopWatching(tree);
  for (const ending of ['', '-journal']) rmSync(fileOf(tree) + ending, { force: true });
}

/** The word that marks every note at or under `path`, so that a search in one folder never reads another. */
export function placeWord(path: string): string {
  return `${digestOf(path).slice(0, 12)}0`;
}

/** Chinese and Japanese put no spaces between words, so each character is made one. */
export function spaced(text: string): string {
  return text.replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& ');
}

/** Lends the cache to `work`, up to date. `changed` holds all that changed since last time, if that is known. */
export function withCache<Result>(
  tree: Tree,
  changed: string[] | null,
  work: (cache: DatabaseSyncInstance) => Result,
): Result {
  const file = fileOf(tree);
  const isKnown = changed !== null && existsSync(file);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const cache = new (loadSqlite().DatabaseSync)(file, { timeout: WAIT_MS });
  try {
    cache.exec(`PRAGMA mmap_size = 1000000000; BEGIN IMMEDIATE; ${TABLES}`);
    if (!isKnown) {
      stopWatching(tree);
      if (firstOf(tree.walk(''), WATCH_FROM_ITEMS).length === WATCH_FROM_ITEMS) startWatching(tree);
    }
    for (const path of isKnown ? changed : ['']) refresh(cache, tree, path);
    cache.exec('COMMIT');
    // `gc` takes a cache that has not been used for a week.
    utimesSync(file, new Date(), new Date());
    return work(cache);
  } catch (error) {
    stopWatching(tree);
    throw error;
  } finally {
    cache.close();
  }
}

/** Brings the rows at or under `path` into line with the files. A higher id is a newer note. */
function refresh(cache: DatabaseSyncInstance, tree: Tree, path: string): void {
  const outdated = stampsAt(cache, path);
  const fresh: Item[] = [];
  for (const item of tree.everythingAt(path)) {
    const stamp = outdated.get(item.path);
    // A folder is watched before it is read, so that no change falls in between.
    if (item.stats.isDirectory()) watchFolder(tree, item.path);
    else if (stamp && stamp === settledStampOf(item.stats)) outdated.delete(item.path);
    else fresh.push(item);
  }

  const removeWords = cache.prepare('DELETE FROM words WHERE rowid = (SELECT id FROM notes WHERE path = ?)');
  const removals = [removeWords, cache.prepare('DELETE FROM notes WHERE path = ?')];
  // FTS5 leaves a last row id above 2^53, and Node's own SQLite throws if `run` must give that as a number.
  for (const removal of removals) removal.setReadBigInts(true);
  for (const path of outdated.keys()) for (const removal of removals) removal.run(path);

  const addNote = cache.prepare('INSERT INTO notes (path, stamp) VALUES (?, ?)');
  const addWords = cache.prepare('INSERT INTO words (rowid, path, body, places) VALUES (?, ?, ?, ?)');
  addWords.setReadBigInts(true);
  for (const { path, stats } of fresh.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs)) {
    const places = path.split('/').map((_, at, steps) => placeWord(steps.slice(0, at + 1).join('/')));
    const { lastInsertRowid } = addNote.run(path, settledStampOf(stats) || null);
    const texts = [path, tree.textOf({ path, stats })].map((text) => spaced(text.normalize()));
    addWords.run(lastInsertRowid, ...texts, places.join(' '));
  }
}

/** Two lists cross from SQLite several times as quickly as a row for each note. */
function stampsAt(cache: DatabaseSyncInstance, path: string): Map<string, string | null | undefined> {
  const all = 'SELECT json_group_array(path) AS paths, json_group_array(stamp) AS stamps FROM notes';
  const lists = path
    ? cache.prepare(`${all} WHERE path = ?1 OR (path > ?1 || '/' AND path < ?1 || '0')`).get(path)
    : cache.prepare(all).get();
  const stamps: (string | null)[] = JSON.parse(lists.stamps);
  const known = new Map<string, string | null | undefined>();
  for (const [at, each] of JSON.parse(lists.paths).entries()) known.set(each, stamps[at]);
  return known;
}
