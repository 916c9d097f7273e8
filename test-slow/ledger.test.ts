import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Database } from '../src/ledger/database.ts';
import { call, FINISH, goalFile, run, signed } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

const DAMAGED = { code: 5, error: { code: 'damaged' } };

test('20 writers that start together on a new home lose nothing', async () => {
  const slugs = Array.from({ length: 20 }, (_, at) => `goal-${at}`);
  const scratch = project(Object.assign({}, ...slugs.map((slug) => goalFile({}, slug))));
  const outcomes = await Promise.all(slugs.map((slug) => scratch.cli('cancel', slug, '--reason', slug)));

  expect(outcomes.filter(({ code }) => code !== 0)).toEqual([]);
  const details = (await scratch.json('list')).map(({ detail }) => detail);
  expect(details.sort()).toEqual(slugs.map((slug) => `Cancelled by tester: ${slug}`).sort());
  expect(statSync(scratch.env.GOALSEAL_HOME).mode & 0o077).toBe(0);
});

test.each([
  ['overwritten', 'This is no database. '.repeat(100)],
  ['emptied', ''],
])('a ledger that was %s is an error, and is kept as it is', async (_, content) => {
  const scratch = await signed();
  const ledger = `${scratch.env.GOALSEAL_HOME}/ledger.sqlite`;
  new Database(scratch.env.GOALSEAL_HOME).close();
  scratch.write({ [ledger]: content });
  for (const command of ['status', 'run']) expect(await call(scratch, command)).toMatchObject(DAMAGED);
  expect(readFileSync(ledger, 'utf8')).toBe(content);
});

test.each([
  ['an altered event', "UPDATE events SET body = replace(body, 'tester', 'forger') WHERE seq = 1"],
  ['a malformed counter', `UPDATE heads SET state = replace(state, '"iterations":10', '"iterations":null')`],
  ['an altered contract', "UPDATE blobs SET content = CAST(replace(content, 'test -f', 'echo') AS BLOB)"],
  ['a malformed lease', "INSERT INTO leases SELECT key, folder, '{', '{' FROM goals"],
])('%s ends a run with exit 5 before any turn', async (_, sql) => {
  const scratch = await signed();
  const database = new Database(scratch.env.GOALSEAL_HOME);
  database.run(sql);
  database.close();
  expect(await run(scratch, FINISH)).toMatchObject(DAMAGED);
  expect(scratch.briefings).toEqual([]);
});
