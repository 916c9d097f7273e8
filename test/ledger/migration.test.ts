import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { defineReducerDigest } from '../../scripts/projection-version.ts';
import { Chain } from '../../src/ledger/chain.ts';
import { Database } from '../../src/ledger/database.ts';
import { digestOf } from '../../src/ledger/digest.ts';
import { PROJECTION_VERSION, parseChecksum } from '../../src/ledger/projection.ts';
import { allEntries, register } from '../../src/ledger/registry.ts';
import { putRows, RowReader } from '../../src/ledger/rows.ts';
import { FORMAT } from '../../src/ledger/schema.ts';
import { loadSqlite } from '../../src/ledger/sqlite.ts';
import { project } from '../support/project.ts';
import { commands, PERSON } from '../support/story.ts';

const BACKUP_NAME = 'ledger.sqlite.format-1.bak';

function createFormat1Home() {
  const scratch = project();
  const home = scratch.env.GOALSEAL_HOME as string;
  scratch.write({ [`${home}/ledger.sqlite`]: gunzipSync(readFileSync('test/ledger/formats/1.sqlite.gz')) });
  return home;
}

function openDatabase(home = project().env.GOALSEAL_HOME as string) {
  const database = new Database(home);
  onTestFinished(() => database.close());
  return database;
}

function dumpDatabase(path: string) {
  const connection = new (loadSqlite().DatabaseSync)(path);
  const tables = connection.prepare("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name").all();
  const rows = Object.fromEntries(
    tables.map(({ name }) => [name, connection.prepare(`SELECT * FROM "${name}"`).all()]),
  );
  const { user_version: format } = connection.prepare('PRAGMA user_version').get();
  connection.close();
  return { format, rowsJson: JSON.stringify(rows), events: rows.events };
}

function getStatuses(database: Database) {
  return allEntries(database).map((entry) => new Chain(database, entry).verify().state.standing.status);
}

const FORMAT_1_STATUSES = ['done', 'waiting', 'waiting', 'cancelled'];

describe('migration', () => {
  test('keeps the events, and leaves a private backup with every row of format 1', () => {
    const home = createFormat1Home();
    const original = dumpDatabase(join(home, 'ledger.sqlite'));
    writeFileSync(join(home, `${BACKUP_NAME}.tmp`), 'left by a crash');
    const database = openDatabase(home);
    expect(getStatuses(database)).toEqual(FORMAT_1_STATUSES);
    expect(dumpDatabase(database.path)).toMatchObject({ format: FORMAT, events: original.events });
    expect(readdirSync(home).filter((name) => name.includes('.bak'))).toEqual([BACKUP_NAME]);
    expect(dumpDatabase(join(home, BACKUP_NAME))).toEqual(original);
    if (process.platform !== 'win32') expect(statSync(join(home, BACKUP_NAME)).mode & 0o777).toBe(0o600);
  });

  test('of a restored backup puts it in WAL mode again', () => {
    const home = createFormat1Home();
    new Database(home).close();
    cpSync(join(home, BACKUP_NAME), join(home, 'ledger.sqlite'));
    const database = openDatabase(home);
    expect(database.get('PRAGMA journal_mode')).toEqual({ journal_mode: 'wal' });
    expect(getStatuses(database)).toEqual(FORMAT_1_STATUSES);
  });

  test('does not happen without a backup: goals can be read, and a write names the cause', () => {
    const home = createFormat1Home();
    const original = dumpDatabase(join(home, 'ledger.sqlite'));
    mkdirSync(join(home, BACKUP_NAME));
    const database = openDatabase(home);
    expect(getStatuses(database)).toEqual(FORMAT_1_STATUSES);
    expect(() => new Chain(database, allEntries(database)[1]).execute(commands.cancel(), PERSON)).toThrow(BACKUP_NAME);
    expect(dumpDatabase(database.path)).toEqual(original);
  });

  test('by a newer goalseal stops the writes of a connection that was already open', () => {
    const database = openDatabase(createFormat1Home());
    openDatabase(database.home).run(`PRAGMA user_version = ${FORMAT + 1}`);
    const before = dumpDatabase(database.path);
    const chain = new Chain(database, allEntries(database)[1]);
    expect(() => chain.execute(commands.cancel(), PERSON)).toThrow('newer goalseal');
    expect(dumpDatabase(database.path)).toEqual(before);
  });

  test("of the fleet's rows takes format 1 and refuses a newer one", () => {
    const home = createFormat1Home();
    const { tables } = new RowReader(openDatabase(home)).next();
    const target = openDatabase();
    expect(() => putRows(target, { format: FORMAT + 1, tables })).toThrow('newer goalseal');
    putRows(target, { format: 1, tables });
    expect(getStatuses(target)).toEqual(FORMAT_1_STATUSES);
  });
});

describe('the stored state', () => {
  /** A goal whose head was written by a reducer with other field names. */
  function createOutdatedChain(checksumPrefix: string, lastCommand = commands.pause()) {
    const database = openDatabase();
    const chain = new Chain(database, register(database, 'goal', { root: '/project', folder: 'folder' }));
    for (const command of [commands.sign(), lastCommand]) chain.execute(command, PERSON);
    const { hash, state } = chain.head();
    const stateJson = '{"formerName":1}';
    database.run('UPDATE heads SET checksum = ?, state = ?', checksumPrefix + digestOf(hash + stateJson), stateJson);
    const getVersion = () =>
      parseChecksum(database.get<{ checksum: string }>('SELECT checksum FROM heads').checksum).version;
    return { database, chain: new Chain(database, chain.entry), expectedState: state, getVersion };
  }

  test.each(['', 'other:'])('is rebuilt and stored once if its version prefix is "%s"', (prefix) => {
    const { database, chain, expectedState, getVersion } = createOutdatedChain(prefix);
    expect(chain.state).toEqual(expectedState);
    expect(getVersion()).toBe(PROJECTION_VERSION);
    const writes = database.writes();
    expect(new Chain(database, chain.entry).verify().state).toEqual(expectedState);
    expect(database.writes()).toBe(writes);
  });

  test('is rebuilt in memory where the ledger is read-only', () => {
    const { database, chain, expectedState, getVersion } = createOutdatedChain('other:');
    database.run('PRAGMA query_only = ON');
    expect([chain.state, getVersion()]).toEqual([expectedState, 'other']);
  });

  test('of a goal that a format 1 program is running is left alone until this program writes', () => {
    const { chain, expectedState, getVersion } = createOutdatedChain('', commands.beginRun());
    expect([chain.state, getVersion()]).toEqual([expectedState, null]);
    chain.execute(commands.stop(), PERSON);
    expect([chain.verify().state.standing.reason, getVersion()]).toEqual(['stopped', PROJECTION_VERSION]);
  });

  test.each([
    "UPDATE heads SET state = '{}'",
    "UPDATE events SET body = replace(body, 'tester', 'other') WHERE seq = 1",
    'DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)',
  ])('is not rebuilt over damage: %s', (sql) => {
    const { database, chain, getVersion } = createOutdatedChain('other:');
    database.run(sql);
    expect(() => chain.state).toThrow('damaged');
    expect(getVersion()).toBe('other');
  });
});

describe('the projection version', () => {
  test('follows any code that the reducer imports, and no comment', () => {
    const scratch = project();
    for (const path of ['src/goal', 'src/ledger']) cpSync(path, scratch.path(path), { recursive: true });
    symlinkSync(resolve('node_modules'), scratch.path('node_modules'), 'junction');
    const getVersion = () => JSON.parse(defineReducerDigest(scratch.root).REDUCER_DIGEST);
    const originalVersion = getVersion();
    const source = scratch.read('src/goal/state/course.ts');
    scratch.write({ 'src/goal/state/course.ts': `// A comment.\n${source}` });
    expect(getVersion()).toBe(originalVersion);
    scratch.write({ 'src/goal/state/course.ts': source.replace('the work was rewound', 'it was rewound') });
    expect(getVersion()).not.toBe(originalVersion);
  });

  test('is compiled into every bundle that reads the ledger', () => {
    const bundles = readdirSync('dist').flatMap((name) =>
      name.endsWith('.cjs') ? readFileSync(`dist/${name}`, 'utf8') : [],
    );
    const readers = bundles.filter((code) => code.includes('function parseChecksum'));
    expect(new Set(readers.map((code) => code.includes(PROJECTION_VERSION)))).toEqual(new Set([true]));
  });
});
