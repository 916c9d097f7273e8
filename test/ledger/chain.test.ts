import { expect, onTestFinished, test } from 'vitest';
import { standing } from '../../src/goal/state/standing.ts';
import { Chain } from '../../src/ledger/chain.ts';
import { Database } from '../../src/ledger/database.ts';
import { register } from '../../src/ledger/registry.ts';
import { project } from '../support/project.ts';
import { AGENT, commands, PERSON } from '../support/story.ts';

function openChain(home = project().env.GOALSEAL_HOME) {
  const database = new Database(home);
  onTestFinished(() => database.close());
  return new Chain(database, register(database, 'goal', { root: '/project', folder: 'folder' }));
}

function pausedChain() {
  const chain = openChain();
  for (const command of [commands.sign(), commands.pause()]) chain.execute(command, PERSON);
  return chain;
}

test('each writer decides on what the other wrote', () => {
  const first = pausedChain();
  openChain(first.database.home).execute(commands.cancel(), PERSON);
  expect(() => first.execute(commands.resume(), PERSON)).toThrow('cancelled');
  expect(first.verify().state.standing.status).toBe('cancelled');
});

test('a refusal or a failed transaction leaves no trace', () => {
  const chain = pausedChain();
  const before = chain.head();
  const both = () => [PERSON, AGENT].map((actor) => chain.execute(commands.resume(), actor));
  expect(() => chain.database.transaction(both)).toThrow('Only a person');
  expect(chain.verify()).toEqual(before);
});

test.each([
  'DELETE FROM events WHERE seq = 2',
  'DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)',
  'DELETE FROM events',
  'DELETE FROM heads',
  "UPDATE events SET type = 'noted' WHERE seq = 1",
  "UPDATE events SET body = '{' WHERE seq = 2",
  'DROP TABLE events',
])('`%s` is found as damage', (sql) => {
  const { database } = pausedChain();
  database.run(sql);
  expect(() => openChain(database.home).verify()).toThrow(expect.objectContaining({ code: 'damaged' }));
});

test('an altered event is refused wherever it is read', () => {
  const chain = pausedChain();
  chain.database.run("UPDATE events SET body = body || ' ' WHERE type = 'signed'");
  for (const read of [() => chain.latest('signed'), () => chain.since(0, 'signed'), () => chain.before(9, 9)]) {
    expect(read).toThrow('event 1 of goal is missing or altered');
  }
});

test('a run checks a bounded part of a long chain, and the runs between them check all of it', () => {
  const chain = openChain();
  const { database } = chain;
  database.transaction(() => {
    chain.execute(commands.sign(), PERSON);
    while (chain.head().seq < 2200) chain.execute({ type: 'finish_notice', problem: null }, PERSON);
  });
  const isFound = (seq: number) => {
    database.run("UPDATE events SET type = type || '?' WHERE seq = ?", seq);
    try {
      return Boolean(chain.audit());
    } catch (error) {
      return error.message.includes(`event ${seq} of`);
    } finally {
      database.run("UPDATE events SET type = rtrim(type, '?') WHERE seq = ?", seq);
    }
  };
  const found = [1, 2, 3, 4].map((generation) => {
    const seen = [1, 501, 1500, 1600, 2200].filter(isFound);
    const runner = { kind: 'runtime', name: 'goalseal', channel: 'loop', generation } as const;
    chain.execute({ type: 'begin_run', agent: { name: 'none' }, fresh: true, killSwitch: 'clear' }, runner);
    chain.execute({ type: 'end_run', ending: standing('ready'), ms: 0 }, runner);
    return seen;
  });
  expect(found).toEqual([1, 501, 1500, 1600].map((seq) => [seq, 2200]));
});

test('a ledger from a newer release is refused', () => {
  const { database } = openChain();
  database.run('PRAGMA user_version = 999');
  expect(() => new Database(database.home)).toThrow('newer goalseal');
});
