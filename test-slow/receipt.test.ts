import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { publishable } from '../src/goal/receipt/privacy.ts';
import { Database } from '../src/ledger/database.ts';
import { call, DONE, FINISH, report, run, signed } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

const BIOME = fileURLToPath(new URL('../node_modules/.bin/biome', import.meta.url));
const RECEIPT = 'goals/goal/receipt.json';

test('a receipt tells how the goal got there, and keeps what is private', async () => {
  const scratch = project({ 'test/check.sh': 'test -f done.txt', '../held/unseen.sh': 'echo HELD-OUT WORDS' });
  await scratch.sign({
    objective: 'Finish <b>it</b> | now',
    criteria: [
      { id: 'tests', run: `API_TOKEN=hunter2 DATA="${scratch.base}/data" sh test/check.sh` },
      { id: 'unseen', run: 'sh holdout/unseen.sh', holdout: scratch.path('../held') },
    ],
    flaky: ['clock'],
  });
  const dispute = `echo 'test -f other.txt' > test/check.sh; touch other.txt; ${report({ status: 'disputed' })}`;
  expect(await run(scratch, dispute)).toMatchObject({ reason: 'disputed' });
  expect(scratch.has(RECEIPT)).toBe(false);
  await scratch.cli('approve', '--yes');
  expect(await call(scratch, 'run')).toMatchObject({ status: 'done' });

  const verified = await call(scratch, 'verify');
  expect(verified).toMatchObject({ code: 0, goals: [{ against: 'ledger', isSameTree: true }] });
  expect(JSON.parse(scratch.read(RECEIPT))).toMatchObject({
    signed: { by: 'tester', revision: 2, authenticated: false },
    criteria: [
      { id: 'tests', check: 'API_TOKEN=[removed] DATA="…/data" sh test/check.sh', strength: 'proved' },
      { id: 'unseen', check: 'sh holdout/unseen.sh (holdout)', evidence: 'the held-out check passed' },
    ],
    masked: [{ iteration: 1, criterion: 'tests', files: 'test/check.sh' }],
    adopted: [{ revision: 2, by: 'tester', change: 'test/check.sh' }],
    flaky: [{ test: 'clock' }],
    cost: { iterations: 1, tokens: null, usd: null },
    isolation: { agents: [{ name: 'command', sandboxed: false }] },
    chain: verified.goals[0].chain,
  });
  const page = scratch.read('goals/goal/receipt.md');
  expect(page).toMatch(/Finish \\<b\\>it.*\\\| now[\s\S]*tester \(unauthenticated\)[\s\S]*tokens unknown/);
  for (const secret of [scratch.base, 'hunter2', 'HELD-OUT'])
    expect(page + scratch.read(RECEIPT)).not.toContain(secret);
});

test('the ledger refuses an edited receipt, and writes a lost one again', async () => {
  const scratch = await signed();
  await run(scratch, FINISH);
  const honest = scratch.read(RECEIPT);
  for (const edited of [honest.replace('"tester"', '"someone else"'), honest.slice(0, 90), '{}']) {
    scratch.write({ [RECEIPT]: edited });
    expect(await call(scratch, 'verify')).toMatchObject({ code: 5, error: { code: 'damaged' } });
  }
  for (const command of ['verify', 'run']) {
    rmSync(scratch.path(RECEIPT));
    expect((await scratch.cli(command)).code).toBe(0);
    expect(scratch.read(RECEIPT)).toBe(honest);
  }

  const database = new Database(scratch.env.GOALSEAL_HOME);
  database.run("UPDATE events SET body = replace(body, 'tester', 'forger') WHERE seq = 1");
  database.close();
  expect((await scratch.cli('verify')).code).toBe(5);
});

test.each([
  ['tabs', '{}'],
  ['four spaces', JSON.stringify({ formatter: { indentStyle: 'space', indentWidth: 4, lineWidth: 40 } }, null, 4)],
])("a done goal's folder passes a project's Biome check with %s", async (_, config) => {
  const scratch = project({ 'biome.json': `${config}\n` });
  const outline = ['--check', DONE.run, '--constraint', 'a', '--constraint', 'b'];
  await scratch.cli('start', 'Make it so', '--yes', ...outline, '--agent-cmd', FINISH);
  const { status, output } = spawnSync(BIOME, ['check', '--colors=off', '--verbose', 'goals'], { cwd: scratch.root });
  expect([status, output.join('')]).toEqual([0, expect.stringMatching(/receipt\.json[\s\S]*receipt\.md/)]);
});

test.each([
  ['prose', 'GET /api/users fails, see /home/ann/notes.txt', 'GET /api/users fails, see …/notes.txt'],
  ['command', '/data/bin/run >/dev/null ./a/b C:\\Users\\ann\\x', '…/run >/dev/null ./a/b …/x'],
  ['command', 'psql postgres://ann:pw@db/test --api-key abc', 'psql postgres://[removed]@db/test --api-key [removed]'],
  ['command', `curl -H "Authorization: Bearer a.b"`, 'curl -H "Authorization: Bearer [removed]"'],
] as const)('%s is fit to publish: %s', (kind, text, expected) => {
  expect(publishable(text, kind)).toBe(expected);
});
