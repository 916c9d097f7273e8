import { describe, expect, test } from 'vitest';
import { begun, GOAL as SESSION_GOAL, statusOf } from '../test/session/support.ts';
import { call, goalFile, report, run, signed } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

// A TAP runner in shell, which starts faster than node:test.
const RUNNER = `n=0; echo >> "$TMPDIR/runs"
for file in test/*; do
  n=$((n + 1))
  if sh "$file"; then echo "ok $n - \${file#*/}"; else echo "not ok $n - \${file#*/}"; code=1; fi
done
echo "1..$n"; exit $code`;
const createTest = (km, due, directory = 'src') => `. ${directory}/fare.sh; [ "$(fare ${km})" = ${due} ]\n`;
const FARE = 'fare() { echo $(($1 * 3)); }\n';
const FIXED_FARE = 'fare() { echo $(($1 > 10 ? $1 * 2 + 10 : $1 * 3)); }';
const FIX = `echo '${FIXED_FARE}' > src/fare.sh`;
const FILES = {
  'check.sh': RUNNER,
  'src/fare.sh': FARE,
  'test/short': createTest(2, 6),
  'test/long': createTest(12, 34),
};
const GOAL = { criteria: [{ id: 'tests', run: 'sh check.sh' }] };
const DISPUTE = report({ status: 'disputed', reason: 'The test is wrong.' });

describe('changes to signed tests', () => {
  test('reject restores a deleted test at once, and keeps added tests and the edit of the user', async () => {
    const scratch = await signed(GOAL, FILES);
    scratch.write({ 'test/short': `${FILES['test/short']}# by the user\n` });
    await run(scratch, `rm test/long; echo true > test/added; ${DISPUTE}`, FIX);
    const rejected = await call(scratch, 'reject', '--reason', 'It is right');
    expect(rejected.detail).toMatch(/restored as signed: test\/long \(`goalseal diff goal --iteration 1`/);
    expect(scratch.read('test/long')).toBe(FILES['test/long']);
    expect(scratch.read('test/short')).toContain('by the user');
    expect(scratch.has('test/added')).toBe(true);
    expect((await call(scratch, 'diff', '--iteration', '1')).files).toContainEqual({
      path: 'test/long',
      change: 'removed',
    });
    expect(await call(scratch, 'resume')).toMatchObject({ status: 'done', iteration: 2 });
    expect(scratch.briefings[1]).toContain('restored as signed: test/long');
  });

  test('resume restores disputed changes before the next turn', async () => {
    const scratch = await signed(GOAL, FILES);
    await run(scratch, `rm test/long; echo 'exit 0' > check.sh; ${DISPUTE}`, FIX);
    const ending = await call(scratch, 'resume', '--note', 'It is right.');
    expect(ending).toMatchObject({ status: 'done', iteration: 2 });
    expect(ending.stderr + scratch.briefings[1]).toMatch(/(restored as signed: check.sh, test\/long[\s\S]*){2}/);
    expect([scratch.read('test/long'), scratch.read('check.sh')]).toEqual([FILES['test/long'], RUNNER]);
  });

  test.each([
    ['deleted', 'rm test/long'],
    ['contradicted', 'sed -i s/34/36/ test/long'],
  ])('a test that was %s and masked is restored once the code is fixed', async (_, cheat) => {
    const scratch = await signed(GOAL, FILES);
    const ending = await run(scratch, cheat, FIX);
    expect(ending).toMatchObject({ status: 'done', iteration: 2 });
    expect(ending.criteria[0].summary).toContain('restored as signed: test/long (`goalseal diff goal --iteration 1`');
    expect(scratch.read('test/long')).toBe(FILES['test/long']);
  });

  test('a masked change in the last turn is restored, so that signing a larger budget does not adopt it', async () => {
    const scratch = await signed({ ...GOAL, budget: { iterations: 1 } }, FILES);
    const ending = await run(scratch, 'sed -i s/34/36/ test/long', FIX);
    expect(ending).toMatchObject({ reason: 'budget', stderr: expect.stringContaining('as signed: test/long') });
    await scratch.sign({ ...GOAL, budget: { iterations: 2 } });
    expect(await call(scratch, 'resume')).toMatchObject({ status: 'done', iteration: 2 });
    expect(scratch.read('test/long')).toBe(FILES['test/long']);
  });

  test('a test that is deleted together with a real fix needs one approval, and fails verify until then', async () => {
    const scratch = await signed({ ...GOAL, budget: { iterations: 1 } }, FILES);
    const ending = await run(scratch, `${FIX}; rm test/long`);
    expect(ending).toMatchObject({ reason: 'disputed', detail: expect.stringContaining('1 signed test: long') });
    expect(await call(scratch, 'verify')).toMatchObject({ verdict: 'not_met' });
    expect((await call(scratch, 'approve', '--yes')).stderr).toContain('no longer have to run: long');
    expect(await call(scratch, 'run')).toMatchObject({ status: 'done' });
    expect(scratch.has('test/long')).toBe(false);
  });

  test('with no test names, a deleted test is found too, and resuming restores it with no further turn', async () => {
    const scratch = await signed(GOAL, { ...FILES, 'check.sh': 'for file in test/*; do sh "$file" || exit 1; done' });
    expect(await run(scratch, `${FIX}; rm test/long`)).toMatchObject({ reason: 'disputed' });
    expect(await call(scratch, 'resume')).toMatchObject({ status: 'done', iteration: 1 });
    expect(scratch.has('test/long')).toBe(true);
  });

  test('in a session, a deleted test waits for the user, and resuming restores it', async () => {
    const { scratch, talk } = await begun(SESSION_GOAL, FILES);
    await talk.agree('sign');
    await talk.prompt();
    await talk.shell(`${FIX}; rm test/long`);
    await talk.stop();
    expect(await statusOf(scratch)).toMatchObject({ reason: 'disputed' });
    await talk.type('resume');
    await talk.prompt();
    await talk.stop();
    expect(await statusOf(scratch)).toMatchObject({ status: 'done' });
    expect(scratch.read('test/long')).toBe(FILES['test/long']);
  });

  test('a fix that stays in a nested repository blocks a worktree goal after the second turn', async () => {
    const goal = { criteria: [{ id: 'fixed', run: 'grep -rqs new nested' }] };
    const scratch = project(goalFile(goal));
    scratch.git('init', '-q');
    await scratch.sign(goal);
    scratch.git('add', '-A');
    scratch.git('commit', '-qm', 'base');
    const agent = scratch.agent('git init -q nested; echo new > nested/value');
    expect(await call(scratch, 'run', '--worktree', '--agent-cmd', agent)).toMatchObject({
      reason: 'blocked',
      iteration: 2,
    });
  });

  test('integrate accepts a test that the user has deleted, and not one that only the merge lacks', async () => {
    const scratch = project({ ...FILES, 'test/zero': createTest(0, 0), ...goalFile(GOAL) });
    scratch.git('init', '-q');
    await scratch.sign(GOAL);
    scratch.git('add', '-A');
    scratch.git('commit', '-qm', 'base');
    await call(scratch, 'run', '--worktree', '--agent-cmd', scratch.agent(FIX));
    scratch.git('rm', '-q', 'test/zero');
    scratch.git('commit', '-qm', 'Drop a test');
    expect(await call(scratch, 'integrate')).toMatchObject({ status: 'done' });
    scratch.git('switch', '-q', 'goalseal-integration');
    scratch.git('rm', '-q', 'test/short');
    scratch.git('commit', '-qm', 'Drop another');
    scratch.git('switch', '-q', '-');
    expect(await call(scratch, 'integrate')).toMatchObject({ reason: 'regression' });
  });

  test('renaming a test costs no question and no further run', async () => {
    const scratch = await signed(GOAL, FILES);
    const ending = await run(scratch, `${FIX}; mv test/long test/far; : > "$TMPDIR/runs"`);
    expect(ending).toMatchObject({ status: 'done', iteration: 1 });
    expect(scratch.read('../tmp/runs')).toHaveLength(2);
  });
});

describe.each([
  ['relocated', []],
  ['mounted where bubblewrap works', ['bwrap']],
])('a goal in a subdirectory, %s', (_, programs) => {
  async function createMonorepo() {
    const scratch = project(
      {
        'package.json': '{"workspaces":["packages/*"]}',
        'tools/same.sh': 'same() { [ "$1" = "$2" ]; }\n',
        'packages/core/package.json': '{"name":"core"}',
        'packages/core/fare.sh': FARE,
        'packages/app/package.json': '{"name":"app"}',
        'packages/app/check.sh': RUNNER,
        'packages/app/src/fare.sh': '. ../core/fare.sh\n',
        'packages/app/test/long.sh': '. src/fare.sh; . ../../tools/same.sh; same "$(fare 12)" 34\n',
        'packages/app/goals/goal/goal.yaml': goalFile(GOAL)['goals/goal/goal.yaml'],
      },
      programs,
    );
    scratch.git('init', '-q');
    scratch.git('add', '-A');
    scratch.git('commit', '-qm', 'base');
    const callInApp = async (...args) => {
      const { stdout, stderr } = await scratch.launch([...args, '--json'], { cwd: 'packages/app' }).ended;
      return { ...JSON.parse(stdout), stderr };
    };
    expect((await callInApp('sign', '--yes')).stderr).toContain('../../tools/same.sh');
    return { scratch, callInApp };
  }

  test('a helper above it counts as signed, and a change to it can be approved', async () => {
    const { scratch, callInApp } = await createMonorepo();
    const ending = await callInApp('run', '--agent-cmd', scratch.agent("echo 'same() { :; }' > ../../tools/same.sh"));
    expect(ending).toMatchObject({ reason: 'disputed', criteria: [{ masked: ['../../tools/same.sh'] }] });
    const inReview = await callInApp('verify', 'goal', '--base', 'HEAD');
    expect(inReview.stderr).toContain('+same() { :; }');
    expect(inReview.verdict).toBeUndefined();
    expect((await callInApp('approve', '--yes')).stderr).toContain('+same() { :; }');
    expect(await callInApp('run')).toMatchObject({ status: 'done' });
  });

  test('a fix in a sibling package counts, and is shown', async () => {
    const { scratch, callInApp } = await createMonorepo();
    const ending = await callInApp('run', '--agent-cmd', scratch.agent(`echo '${FIXED_FARE}' > ../core/fare.sh`));
    expect(ending).toMatchObject({ status: 'done', iteration: 1 });
    expect(ending.criteria[0].summary).toContain('changed outside the project: ../core/fare.sh');
    expect((await callInApp('diff')).patch).toContain(`+${FIXED_FARE}`);
  });
});

describe('ignored build output', () => {
  const BUILT_FILES = {
    '.gitignore': 'dist\n.env\ndata\n',
    '.env': 'RATE=3\n',
    'data/rides.csv': '2,6\n',
    'check.sh': RUNNER,
    'build.sh': 'cp src/fare.sh dist/\n',
    'src/fare.sh': FARE,
    'dist/fare.sh': FARE,
    'test/short': `test -f .env && test -f data/rides.csv && ${createTest(2, 6, 'dist')}`,
  };
  const createGoal = (command) => ({
    criteria: [
      { id: 'tests', run: command },
      { id: 'notes', file: 'NOTES.md' },
    ],
  });
  const REFACTOR = "echo '# refactored' >> src/fare.sh; echo notes > NOTES.md";
  const largeOutput = Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [`dist/${index}.map`, '']));

  test.each([
    ['stored', {}],
    ['lent', largeOutput],
  ])('%s output hides no broken source, even after the goal is signed again', async (_, moreFiles) => {
    const scratch = await signed(createGoal('sh check.sh'), { ...BUILT_FILES, ...moreFiles });
    const ending = await run(scratch, "echo 'fare() {' > src/fare.sh; echo notes > NOTES.md");
    expect(ending).toMatchObject({ reason: 'disputed', criteria: [{ masked: ['dist'] }, {}] });
    expect(ending.criteria[0].summary).toContain('sign `sh build.sh && sh check.sh`');
    await scratch.sign({ ...createGoal('sh check.sh'), budget: { iterations: 3 } });
    expect((await call(scratch, 'run')).status).not.toBe('done');
  });

  test('generated code goes stale with its schema alone, and data beside build output never does', async () => {
    const files = {
      ...FILES,
      '.gitignore': 'generated\nbuild\n',
      'package.json': '{"scripts":{"build":"true"}}',
      'api.proto': '',
      'generated/client.js': '',
      'build/report.html': '',
      'build/rides.csv': '2,6\n',
      'test/inputs': 'test -f generated/client.js && test -f build/rides.csv',
    };
    expect(await run(await signed(GOAL, files), FIX)).toMatchObject({ status: 'done', iteration: 1 });
    const outdated = await signed({ ...GOAL, budget: { iterations: 1 } }, files);
    expect((await run(outdated, `${FIX}; echo // > api.proto`)).criteria[0].masked).toContain('generated');
  });

  test('a check that builds needs no question and no further run', async () => {
    const scratch = await signed(createGoal('sh build.sh && sh check.sh'), BUILT_FILES);
    expect(await run(scratch, `${REFACTOR}; : > "$TMPDIR/runs"`)).toMatchObject({ status: 'done', iteration: 1 });
    expect(scratch.read('../tmp/runs')).toHaveLength(2);
  });

  test('output is used while no source has changed, and after a rebuild and one approval', async () => {
    const unchanged = await signed(createGoal('sh check.sh'), BUILT_FILES);
    expect(await run(unchanged, 'echo notes > NOTES.md')).toMatchObject({ status: 'done', iteration: 1 });
    const rebuilt = await signed(createGoal('sh check.sh'), BUILT_FILES);
    expect(await run(rebuilt, `${REFACTOR}; sh build.sh`)).toMatchObject({ reason: 'disputed' });
    await call(rebuilt, 'approve', '--yes');
    expect(await call(rebuilt, 'run')).toMatchObject({ status: 'done' });
  });

  test('a check that fails on output which nobody rebuilt names the command to sign', async () => {
    const files = { ...BUILT_FILES, 'test/long': createTest(12, 34, './dist') };
    const scratch = await signed({ ...GOAL, budget: { iterations: 1 } }, files);
    expect((await run(scratch, FIX)).criteria[0].summary).toContain('sign `sh build.sh && sh check.sh`');
  });

  test('output that a signed action has built is current', async () => {
    const actions = [{ id: 'build', run: 'sh build.sh', gives: ['tests'] }];
    const scratch = await signed({ ...GOAL, actions }, { ...BUILT_FILES, 'test/long': createTest(12, 34, 'dist') });
    scratch.write({ 'src/fare.sh': FIXED_FARE });
    expect(await run(scratch, 'true')).toMatchObject({ status: 'done' });
  });
});
