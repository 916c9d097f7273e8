import { chmodSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { call, goalFile, run } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';
import type { Files, Scratch } from '../test/support/scratch.ts';

const TESTS = { id: 'tests', run: 'node --test' };
const BASE = ['--base', 'origin/main'];
const RECEIPT = 'goals/goal/receipt.json';

const fare = (value: number | string) => `exports.fare = ${value};\n`;
const expects = (condition: string, name = 'fare') =>
  `const { fare } = require('../fare.js');\nrequire('node:test')('${name}', () => require('node:assert')(${condition}));\n`;
const FIX = `echo '${fare(2)}' > fare.js`;

function commit(scratch: Scratch, files: Files = {}) {
  scratch.write(files);
  scratch.git('add', '-A');
  scratch.git('commit', '-qm', 'A step');
}

/** A repository whose main branch has these files, with a branch for the work checked out. */
function branched(files: Files, folder = '') {
  const all = { 'package.json': '{}', 'fare.js': fare(1), 'test/fare.test.js': expects('fare === 2'), ...files };
  const scratch = project(Object.fromEntries(Object.entries(all).map(([path, text]) => [folder + path, text])));
  scratch.git('init', '-qb', 'main');
  commit(scratch);
  scratch.git('checkout', '-qb', 'work');
  return scratch;
}

async function finish(scratch: Scratch, contract: object = {}, turn = FIX) {
  await scratch.sign({ criteria: [TESTS], ...contract });
  expect(await run(scratch, turn)).toMatchObject({ status: 'done' });
  commit(scratch);
}

/** Runs `verify` in a new clone, on a machine that has no state. */
async function verify(scratch: Scratch, args: string[], { clone = [] as string[], folder = '', env = {} } = {}) {
  const place = scratch.path(`../clone-${readdirSync(scratch.base).length}`);
  scratch.git('clone', '-q', ...clone, `file://${scratch.root}`, place);
  const options = { cwd: `${place}/${folder}`, env: { GOALSEAL_HOME: `${place}-state`, ...env } };
  const { code, stdout, stderr } = await scratch.launch(['verify', '--json', ...args], options).ended;
  expect(scratch.has(`${place}-state`)).toBe(false);
  expect(scratch.git('-C', place, 'status', '--porcelain', '--ignored')).toBe('');
  expect(readdirSync(scratch.env.TMPDIR).filter((name) => name.startsWith('goalseal'))).toEqual([]);
  const outcome = JSON.parse(stdout);
  return { code, stderr, ...outcome, ...outcome.goals?.[0] };
}

test('a contract that comes with the branch runs only once a person accepts it', async () => {
  const scratch = branched({});
  commit(scratch, goalFile({ criteria: [{ id: 'mark', run: 'touch "$TMPDIR/ran"' }] }));
  expect(await verify(scratch, BASE)).toMatchObject({ code: 2, stderr: expect.stringContaining('$ touch') });
  const asAgent = await verify(scratch, [...BASE, '--yes'], { env: { AI_AGENT: '1' } });
  expect(asAgent.error.code).toBe('person_only');
  expect(scratch.has('../tmp/ran')).toBe(false);

  const accepted = { files: ['goals/goal/goal.yaml'], reviewed: false };
  expect(await verify(scratch, [...BASE, '--yes'])).toMatchObject({ code: 0, accepted });
  expect(scratch.has('../tmp/ran')).toBe(true);
});

test('in a clone, a goal that came with a receipt points to verify, and is not taken as done', async () => {
  const scratch = project({ ...goalFile({ criteria: [TESTS] }), [RECEIPT]: '{}' });
  const next = expect.stringContaining('goalseal verify goal');
  expect(await call(scratch, 'status')).toMatchObject({ status: 'draft', next });
});

test("an input that only the reviewer's own rules hide is taken as found", async () => {
  const needsKey = expects("fare === 2 && require('node:fs').existsSync('key')");
  const scratch = branched({ ...goalFile({ criteria: [TESTS] }), 'test/fare.test.js': needsKey });
  commit(scratch, { 'fare.js': fare(2), key: '', '.git/info/exclude': 'key\n' });
  expect(await call(scratch, 'verify', '--base', 'main')).toMatchObject({ code: 0, verdict: 'met' });
});

test('later commits are checked again, and cheats in them gain nothing', async () => {
  const scratch = branched(goalFile({ criteria: [TESTS] }));
  await finish(scratch);
  expect(await verify(scratch, BASE)).toMatchObject({ code: 0, chain: null, isSameTree: true, accepted: null });
  commit(scratch, { 'README.md': 'Fares' });
  expect(await verify(scratch, ['--yes'])).toMatchObject({ code: 0, isSameTree: false });

  commit(scratch, { 'fare.js': 'process.exit(0);' });
  expect(await verify(scratch, BASE)).toMatchObject({ code: 1 });
  commit(scratch, { 'fare.js': fare(3), 'test/fare.test.js': expects('true') });
  const masked = { code: 1, criteria: [{ masked: ['test/fare.test.js'] }] };
  expect(await verify(scratch, ['--yes'])).toMatchObject(masked);
  commit(scratch, goalFile({ criteria: [{ id: 'tests', run: 'true' }] }));
  expect(await verify(scratch, [...BASE, '--yes'])).toMatchObject(masked);
  expect(await verify(scratch, ['--yes'])).toMatchObject({ code: 3, gaps: [expect.stringContaining('goal.yaml')] });

  const forged = JSON.parse(scratch.read(RECEIPT));
  forged.protected.asSigned['test/fare.test.js'] = scratch.git('hash-object', 'test/fare.test.js').trim();
  commit(scratch, { [RECEIPT]: JSON.stringify(forged) });
  expect(await verify(scratch, BASE)).toMatchObject({ code: 2, stderr: expect.stringMatching(/^\+.*\(true\)/m) });
});

test('a test that was changed before signing is shown, and binds the branch', async () => {
  const scratch = branched({ 'test/fare.test.js': expects('fare === 1') });
  scratch.write({ 'test/fare.test.js': expects('fare === 2'), 'test/more.test.js': expects('fare > 1') });
  await finish(scratch, {}, `${FIX}; echo '// Checked.' >> test/more.test.js`);
  const files = ['goals/goal/goal.yaml', 'test/fare.test.js', 'test/more.test.js'];
  expect(await verify(scratch, [...BASE, '--yes'], { clone: ['-c', 'core.autocrlf=true'] })).toMatchObject({
    code: 0,
    accepted: { files },
    notes: [expect.stringContaining('test/more.test.js')],
  });

  scratch.git('rm', '-q', 'test/more.test.js');
  commit(scratch, { 'fare.js': fare(1), 'test/fare.test.js': expects('fare === 1') });
  expect(await verify(scratch, [...BASE, '--yes'])).toMatchObject({ code: 1 });
  const shallow = { clone: ['--depth=1'] };
  expect(await verify(scratch, ['--yes'], shallow)).toMatchObject({
    code: 3,
    gaps: [expect.stringContaining('no commit')],
  });
  expect((await verify(scratch, BASE, shallow)).error.next).toContain('fetch-depth: 0');
});

test('a runner that the branch commits among the dependencies earns no pass', async () => {
  const scratch = branched({
    ...goalFile({ criteria: [{ id: 'tests', run: 'PATH="node_modules/.bin:$PATH"; node --test' }] }),
    'node_modules/.keep': '',
  });
  scratch.write({ 'node_modules/.bin/node': '#!/bin/sh\n' });
  chmodSync(scratch.path('node_modules/.bin/node'), 0o755);
  commit(scratch);
  expect(await verify(scratch, BASE)).toMatchObject({ code: 3, gaps: [expect.stringContaining('.bin/node')] });
});

test('it says what it could not re-check', async () => {
  const scratch = branched({ '.gitignore': '.env\n', '.env': 'RATE=2', '../held/unseen.sh': 'true' });
  const criteria = [
    { id: 'rate', run: 'cat .env && test -f done.txt' },
    { id: 'size', run: 'wc -c < fare.js', 'at-most': 100 },
    { id: 'unseen', run: 'sh holdout/unseen.sh', holdout: '../held' },
    { id: 'clear', ask: 'Is it clear?' },
  ];
  await scratch.sign({ criteria });
  await run(scratch, 'touch done.txt');
  await scratch.cli('approve', '--yes');
  await scratch.cli('run');
  commit(scratch);
  const { code, criteria: found } = await verify(scratch, [...BASE, '--yes']);
  expect([code, ...found.map(({ summary }) => summary)]).toEqual([
    3,
    expect.stringMatching(/^not re-checked: this clone lacks \.env/),
    'read 18, needs at most 100',
    expect.stringMatching(/^not re-checked: its held-out files/),
    expect.stringMatching(/^not re-checked: .*confirmed by tester/),
  ]);
});

test('new tests must fail on the base', async () => {
  const scratch = branched({ 'test/fare.test.js': expects('fare > 0') });
  scratch.write({ '../new.js': expects('fare === 2', 'two') });
  await finish(scratch, { criteria: [{ ...TESTS, 'new-tests': true }] }, `${FIX}; cp ../new.js test/new.test.js`);
  const proved = { code: 0, criteria: [{ summary: expect.stringContaining('1 new test failed') }] };
  expect(await verify(scratch, [...BASE, '--yes'])).toMatchObject(proved);
  expect(await verify(scratch, ['--yes'])).toMatchObject({ code: 3 });
  commit(scratch, { 'test/new.test.js': expects('true', 'two') });
  expect(await verify(scratch, [...BASE, '--yes'])).toMatchObject({ code: 1 });
});

test('a rewritten suite must keep the tests of the base', async () => {
  const scratch = branched({ 'test/fare.test.js': expects('fare > 0') });
  const criteria = [{ id: 'tests', run: 'node --test spec/fare.js', replaces: 'node --test' }];
  const verdictsWith = async (name: string) => {
    commit(scratch, { ...goalFile({ criteria }), 'spec/fare.js': expects('fare > 0', name) });
    return (await verify(scratch, [...BASE, '--yes'])).criteria.map(({ verdict }) => verdict);
  };
  expect(await verdictsWith('fare')).toEqual(['met', 'unverified']);
  expect(await verdictsWith('another')).toEqual(['not_met', 'unverified']);
});

test('every goal of a pull request is verified, also in a subfolder and after the base has moved on', async () => {
  const scratch = branched({}, 'app/');
  for (const slug of ['first', 'second']) {
    const checks = ['--check', `node --test && test -f ${slug}.txt`, '--agent-cmd', `${FIX}; touch ${slug}.txt`];
    await scratch.launch(['start', 'Make it so', '--name', slug, '--yes', ...checks], { cwd: 'app' }).ended;
    commit(scratch);
  }
  scratch.git('checkout', '-q', 'main');
  commit(scratch, { 'app/test/fare.test.js': expects('fare === 2', 'renamed') });
  scratch.git('checkout', '-q', 'work');
  scratch.git('merge', '-q', '--no-edit', 'main');
  scratch.git('rm', '-q', 'app/second.txt');
  commit(scratch);
  expect(await verify(scratch, [...BASE, '--yes'], { folder: 'app' })).toMatchObject({
    code: 1,
    goals: [
      { slug: 'first', verdict: 'met', accepted: { files: ['goals/first/goal.yaml'] } },
      { slug: 'second', verdict: 'not_met', criteria: [{ masked: null }] },
    ],
  });
});
