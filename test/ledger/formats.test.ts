import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { termsOf } from '../../src/goal/contract/terms.ts';
import { nameOf } from '../../src/goal/state/standing.ts';
import { viewOf } from '../../src/goal/views/view.ts';
import { Chain } from '../../src/ledger/chain.ts';
import { Database } from '../../src/ledger/database.ts';
import { allEntries } from '../../src/ledger/registry.ts';
import { FORMAT } from '../../src/ledger/schema.ts';
import { Goal } from '../../src/loop/goal.ts';
import { storiesOf } from '../../src/loop/history/story.ts';
import { loadGoalFile } from '../../src/operations/goal-file.ts';
import { call } from '../support/goals.ts';
import { project } from '../support/project.ts';
import { restoreFormat1Home } from '../support/stored-home.ts';

/** Each file in formats/ was written by a release of that format. None may ever be changed: migrate instead. */
function homeWith(format: number) {
  const scratch = project();
  const home = scratch.env.GOALSEAL_HOME as string;
  scratch.write({ [`${home}/ledger.sqlite`]: gunzipSync(readFileSync(`test/ledger/formats/${format}.sqlite.gz`)) });
  return { scratch, home };
}

test('a ledger of the first format opens whole', () => {
  const database = new Database(homeWith(1).home);
  const told = allEntries(database).map((entry) => {
    const goal = new Goal(new Chain(database, entry), {});
    const view = viewOf(goal.chain.verify().state);
    const signals = [...storiesOf(goal)].flatMap((story) => story.signals.map(({ text }) => text));
    return [entry.slug, nameOf(view), view.usage.iterations, goal.contract.objective, ...signals];
  });
  database.close();
  expect(told).toEqual([
    ['release', 'done', 2, 'The note is out.', 'One.'],
    ['watch', 'waiting (until)', 1, 'Note what is new.', 'One.'],
    ['masked', 'waiting (disputed)', 2, 'Pass the check'],
    ['long', 'cancelled', 0, 'Get there.'],
  ]);
});

test('every goal of a format 1 state directory replays to the status that it had, through all 40 event types', () => {
  const home = restoreFormat1Home();
  const database = new Database(home.stateDirectory);
  const views = allEntries(database).map((entry) => viewOf(new Chain(database, entry).verify().state));
  const eventTypes = database.all('SELECT DISTINCT type FROM events');
  database.close();
  expect(eventTypes).toHaveLength(40);
  expect(Object.fromEntries(views.map((view) => [view.slug, nameOf(view)]))).toEqual({
    done: 'done',
    confirmed: 'ready',
    halted: 'halted (stalled)',
    raised: 'halted (budget)',
    rewound: 'waiting (blocked)',
    masked: 'waiting (disputed)',
    branch: 'done',
    actions: 'ready',
    series: 'waiting (until)',
    horizon: 'ready',
    notes: 'ready',
    'first-try': 'cancelled',
    'make-the-answer-42': 'running',
  });
  expect(views[0].usage).toMatchObject({ iterations: 1, tokens: 1200, usd: 0.25 });
});

// The fleet compares both with what was signed, as text.
test.each([
  [
    'horizon',
    'c34cd6f98854ae42b0378d4327d4451bded9425fee251c256487d352a01ea6b8',
    '17886f332201988221630827e79fbc30549d670d9cb0798357c562382c5c9220',
  ],
  [
    'series',
    '6c1c919d4334d70032c6691b7e1e8cb4d8a5cd34da50ffd960dc2a6080ea6076',
    '52ac45f03794ceaf7ca6105d61600ca1b8e0b91c6382eb9c739bd3be6570c682',
  ],
])('the contract and terms of a %s with every format 1 key keep their digests', (name, ...digests) => {
  const { contract } = loadGoalFile('.', name, readFileSync(`test/ledger/formats/1-${name}-goal.yaml`));
  expect([contract, termsOf(contract)].map((value) => hash('sha256', JSON.stringify(value), 'hex'))).toEqual(digests);
});

test('a newer format is refused, and left untouched', async () => {
  const { scratch, home } = homeWith(1);
  const database = new Database(home);
  database.run(`PRAGMA user_version = ${FORMAT + 1}`);
  database.close();
  const before = readFileSync(`${home}/ledger.sqlite`);
  expect(await call(scratch, 'list')).toMatchObject({ code: 5, error: { next: 'Upgrade goalseal.' } });
  expect(readFileSync(`${home}/ledger.sqlite`).equals(before)).toBe(true);
});
