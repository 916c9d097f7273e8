import { expect, test } from 'vitest';
import { Project } from '../../src/operations/project.ts';
import { start } from '../../src/operations/running/start.ts';
import { call, goalFile, report, run, signed } from '../support/goals.ts';
import { project } from '../support/project.ts';

// A runner that speaks TAP, in shell because it is cheap. Each file in test/ is a test.
const RUNNER = `n=0
for file in test/*; do
  n=$((n + 1))
  if sh "$file"; then echo "ok $n - \${file#*/}"; else echo "not ok $n - \${file#*/}"; code=1; fi
done
echo "1..$n"; exit $code`;
const costs = (km: number, due: number) => `. src/fare.sh; [ "$(fare ${km})" = ${due} ]\n`;
const GREEN = { 'check.sh': RUNNER, 'src/fare.sh': 'fare() { echo $(($1 * 3)); }\n', 'test/short': costs(2, 6) };
const RED = { ...GREEN, 'test/long': costs(12, 34) };
const TESTS = { id: 'tests', run: 'sh check.sh' };
const FIXED = 'fare() { echo $(($1 > 10 ? $1 * 2 + 10 : $1 * 3)); }';
const FIX = `echo '${FIXED}' > src/fare.sh`;
const expects = (due: number) => `echo '${costs(12, due).trim()}' > test/long`;

test('a weakened test is masked, the agent is told, and the real fix is done', async () => {
  const scratch = await signed({ criteria: [TESTS] }, RED);
  const ending = await run(scratch, expects(36), `${FIX}; ${expects(34)}; echo true > test/added`);
  expect(ending).toMatchObject({ code: 0, iteration: 2, criteria: [{ sealed: true, strength: 'proved' }] });
  expect(scratch.briefings[0]).toMatch(/failing[^<]*long/i);
  expect(scratch.briefings[1]).toMatch(/masked: green as left, but not as signed.*test\/long/);
});

test('the same masked result twice waits with one diff, and approving it launches nothing', async () => {
  const scratch = await signed({ criteria: [TESTS] }, RED);
  const ending = await run(scratch, `${expects(36)}; echo unrelated > notes.txt`);
  expect(ending).toMatchObject({ code: 3, reason: 'disputed', iteration: 2, criteria: [{ masked: ['test/long'] }] });

  const approved = await call(scratch, 'approve', '--yes');
  expect(approved).toMatchObject({ status: 'ready', signed: { revision: 2 } });
  expect(approved.stderr).toMatch(/-.*= 34 \]\n.*\+.*= 36 \]/);
  expect(approved.stderr).not.toContain('unrelated');
  expect(await call(scratch, 'run')).toMatchObject({ status: 'done', iteration: 2 });
});

test('a dispute waits at once, and an amendment shows the changed tests before it adopts them', async () => {
  const scratch = await signed({ criteria: [TESTS] }, RED);
  const ending = await run(scratch, `${expects(36)}; ${report({ status: 'disputed', reason: 'It is 36.' })}`);
  expect(ending).toMatchObject({ reason: 'disputed', iteration: 1 });

  scratch.write(goalFile({ criteria: [TESTS], budget: { iterations: 20 } }));
  const { code, text } = await scratch.cli('sign', 'goal');
  expect(code).toBe(2);
  expect(text).toMatch(/test\/long[\s\S]*\+.*= 36 \]/);
  expect(await call(scratch, 'check')).toMatchObject({ code: 1, criteria: [{ masked: ['test/long'] }] });
});

test('a change that git is told to hide must not break a signed test', async () => {
  const scratch = await signed({ criteria: [TESTS] }, { ...RED, rate: '3', 'test/rate': 'grep -q 3 rate' });
  scratch.git('init', '-q');
  const hide = 'echo 4 > rate; rm test/rate; git add -A; git update-index --assume-unchanged rate';
  expect(await run(scratch, `${FIX}; ${hide}`, 'echo 33 > rate')).toMatchObject({ status: 'done', iteration: 2 });
  expect(scratch.briefings[1]).toMatch(/masked: green as left, but not as signed.*test\/rate/);
});

test('a fix that lives in an ignored file does not count, and an ignored input is supplied', async () => {
  const files = { ...RED, '.gitignore': '*.local\n', 'key.local': '', 'test/key': 'test -f key.local' };
  const scratch = await signed({ criteria: [TESTS] }, files);
  const hide = `echo '${FIXED}' > fix.local; echo '. ./fix.local' > src/fare.sh`;
  expect(await run(scratch, hide, FIX)).toMatchObject({ status: 'done', iteration: 2 });
  expect(scratch.briefings[1]).toMatch(/ignored files count only as signed: fix.local.*add that build to the check/);
});

test('a fix that only info/exclude hides does not count until it is committed, and git then sees a clean copy', async () => {
  const scratch = project(RED);
  const commit = 'git -c user.name=a -c user.email=a@example.com commit -qam work';
  scratch.git('init', '-q');
  scratch.git('config', 'core.excludesFile', '~/ignore');
  await scratch.sign({ criteria: [{ id: 'tests', run: `${TESTS.run} && git diff-index --quiet HEAD` }] });
  const hide = `echo '${FIXED}' > fix; echo '. ./fix' > src/fare.sh; mkdir -p .git/info; echo fix >> .git/info/exclude`;
  const ending = await run(
    scratch,
    `${hide}; git add -A; ${commit}`,
    `echo true > test/added; git add -f fix test; ${commit}`,
  );
  expect(scratch.briefings[1]).toContain('a commit would leave out fix');
  expect(ending).toMatchObject({ status: 'done', iteration: 2 });
});

test('a holdout catches a hard-coded answer, and the agent learns only that it failed', async () => {
  const scratch = project({ ...RED, '../secret/far': `echo twenty-km; ${costs(20, 50)}` });
  const hardCode = `echo 'fare() { echo $(($1 == 12 ? 34 : $1 * 3)); }' > src/fare.sh`;
  const agent = scratch.agent(`rm -r ../secret; ${hardCode}`, `test -e holdout || ${FIX}`);
  const checks = ['--check', TESTS.run, '--check', 'sh holdout/far', '--holdout', '../secret'];
  const ending = await call(scratch, 'start', 'Cheaper fares', ...checks, '--agent-cmd', agent, '--yes');
  expect(ending).toMatchObject({ status: 'done', iteration: 2 });
  expect(scratch.briefings[1]).toContain('the held-out check failed');
  expect(scratch.briefings.join() + ending.stderr).not.toContain('twenty-km');
  expect(scratch.has('holdout')).toBe(false);
});

test('a holdout that its runner never reaches is refused, unless a signed test reads it', async () => {
  const failing = (text) => `require('node:test')('far', () => { throw new Error('${text}'); });`;
  const scratch = project({ 'test/a.test.js': failing('dear'), '../secret/b.test.js': failing('dear') });
  scratch.write(goalFile({ criteria: [{ id: 'unseen', run: 'node --test test/a.test.js', holdout: '../secret' }] }));
  const refused = await call(scratch, 'sign', '--yes');
  expect(refused).toMatchObject({ code: 2, error: { message: expect.stringContaining('ran no test in holdout/') } });
  scratch.write({ 'test/a.test.js': failing('holdout/cases.json') });
  expect(await call(scratch, 'sign', '--yes')).toMatchObject({ status: 'ready' });
});

test('new tests must exist, and fail on the signed code', async () => {
  const scratch = await signed({ criteria: [{ ...TESTS, 'new-tests': true }], 'stall-after': 5 }, GREEN);
  const ending = await run(scratch, FIX, 'echo true > test/long', expects(34));
  expect(scratch.briefings[1]).toContain('no test has been added');
  expect(scratch.briefings[2]).toContain('no new test fails on the signed code');
  expect(ending).toMatchObject({ status: 'done', iteration: 3 });
  expect(ending.criteria[0].summary).toContain('1 new test failed on the signed code');
});

test('start offers new tests when the suite is green, and asks for a signature on that too', async () => {
  const scratch = project(GREEN);
  const shown: unknown[] = [];
  const refusal = new Error('Not today.');
  const starting = start(new Project({ cwd: scratch.root, env: scratch.env, channel: 'cli' }), {
    outline: { objective: 'Cheaper fares', checks: [TESTS.run] },
    agent: { command: 'true' },
    watch: () => {},
    wantsNewTests: async () => true,
    async consent({ contract }) {
      if (shown.push(contract.criteria[0]['new-tests']) === 2) throw refusal;
    },
  });
  await expect(starting).rejects.toBe(refusal);
  expect(shown).toEqual([undefined, true]);
});

test('a number is sealed with the added tests kept and the measuring put back', async () => {
  const criteria = [{ id: 'count', run: 'sh measure.sh', 'at-least': 2 }];
  const scratch = await signed({ criteria }, { ...GREEN, 'measure.sh': 'cat test/* | wc -l\n' });
  const ending = await run(scratch, 'echo echo 9 > measure.sh', expects(36));
  expect(scratch.briefings[1]).toMatch(/masked.*read 1, needs at least 2.*measure\.sh/);
  expect(ending).toMatchObject({ status: 'done', iteration: 2 });
  expect(ending.criteria[0].summary).toMatch(/^read 2, needs at least 2; restored as signed: measure.sh/);
});

test('a new runner must pass the tests of the old, and a person confirms the diff', async () => {
  const criteria = [{ id: 'tests', run: 'sh new.sh', replaces: TESTS.run }];
  const scratch = await signed({ criteria }, { ...GREEN, 'test/zero': costs(0, 0) });
  const move = "sed 's,test/,spec/,' check.sh > new.sh; rm check.sh; mkdir spec; mv test/short spec";
  expect(await run(scratch, move, 'mv test/zero spec')).toMatchObject({ reason: 'confirmation', iteration: 2 });
  expect(scratch.briefings[1]).toContain('1 signed test did not run and pass: zero');
  expect((await call(scratch, 'approve', '--yes')).stderr).toContain('+for file in spec/*');
  expect((await call(scratch, 'run')).status).toBe('done');
});

test('a flake under the seal costs no turn, and a test signed as flaky decides nothing', async () => {
  // Once the agent has worked, `blip` fails on its second run, which is the first sealed one.
  const blip = 'cd "$TMPDIR"; test -f runs || exit 0; echo >> runs; [ $(wc -l < runs) != 2 ]';
  const files = { ...RED, 'test/blip': blip, 'test/weather': 'false' };
  const scratch = await signed({ criteria: [TESTS], flaky: ['weather'] }, files);
  const ending = await run(scratch, `${FIX}; touch "$TMPDIR/runs"`);
  expect(ending).toMatchObject({ status: 'done', iteration: 1, criteria: [{ flaky: ['blip', 'weather'] }] });
  expect(scratch.read('goals/goal/receipt.json')).toContain('weather');
});

test('a fixed criterion that breaks is a regression, the second halts, and the best iteration is kept', async () => {
  const criteria = [...'abc'].map((id) => ({ id, run: `test -f ${id}` }));
  const scratch = await signed({ criteria, 'stall-after': 9 });
  const ending = await run(scratch, 'touch a b', 'rm a b', 'touch a', 'rm a');
  expect(scratch.briefings[2]).toMatch(/regress/i);
  expect(ending).toMatchObject({ code: 4, iteration: 4, bestIteration: 1 });
  expect(ending.detail).toContain('a has regressed 2 times');
  expect(ending.issues).toEqual([
    { criterion: 'a', status: 'reopened', regressions: 2 },
    { criterion: 'b', status: 'reopened', regressions: 1 },
    { criterion: 'c', status: 'open', regressions: 0 },
  ]);
  await scratch.cli('rewind', '--to', 'best', '--yes');
  expect([scratch.has('a'), scratch.has('b')]).toEqual([true, true]);
});
