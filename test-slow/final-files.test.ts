import { mkdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { direct } from '../test/support/direct.ts';
import { call, DONE, FINISH, run, signed } from '../test/support/goals.ts';

// `weather` always fails, and `value` passes once the agent has created the file `fixed`.
const HARNESS = `echo 1..2; echo "not ok 1 - weather"
if test -f fixed; then echo "ok 2 - value"; else echo "not ok 2 - value"; fi; exit 1`;
const ONE_TURN = { budget: { iterations: 1 } };

describe('a command with several steps', () => {
  test('is not met until every line passes', async () => {
    const goal = await direct({ criteria: [{ id: 'both', run: 'test -f first\ntest -f second\n' }] });
    expect(await goal.run('touch second', 'touch first')).toMatchObject({ status: 'done', iteration: 2 });
  });

  test('stops an action at its first failing line', async () => {
    const actions = [{ id: 'ship', run: 'test -f built\ntouch shipped' }];
    const goal = await direct({ criteria: [{ id: 'shipped', action: 'ship' }], actions, ...ONE_TURN });
    expect((await goal.run('true')).status).toBe('halted');
    expect(goal.steps()).toEqual(['ship']);
    expect(goal.scratch.has('shipped')).toBe(false);
  });
});

describe('a failing test that is listed under flaky', () => {
  test('does not excuse the steps that follow the tests', async () => {
    const criteria = [{ id: 'all', run: 'sh check.sh && test -f linted' }];
    const goal = await direct({ criteria, flaky: ['weather'] }, { 'check.sh': HARNESS });
    const status = await goal.run('touch fixed', 'touch linted');
    expect(status).toMatchObject({ status: 'done', iteration: 2, criteria: [{ flaky: ['weather'] }] });
    expect(goal.scratch.briefings[1]).toContain('the steps after the tests failed');
  });

  test('leaves the check unverified where a script has more steps after the tests', async () => {
    const files = { 'check.sh': HARNESS, 'all.sh': 'sh check.sh && test -f linted' };
    const goal = await direct({ criteria: [{ id: 'all', run: 'sh all.sh' }], flaky: ['weather'], ...ONE_TURN }, files);
    expect(await goal.run('touch fixed')).toMatchObject({
      status: 'halted',
      criteria: [{ verdict: 'unverified', summary: expect.stringContaining('a criterion of its own') }],
    });
  });
});

describe('files that change during the sealed run', () => {
  /** Signs a goal whose check passes on the value 2, and calls `edit` as each sealed run starts. */
  async function runWithEdits(edit) {
    const goal = await direct({ criteria: [{ id: 'value', run: 'grep -qx 2 value' }], ...ONE_TURN }, { value: '1\n' });
    let sealedRunCount = 0;
    goal.base.watch = ({ type, sealed }) => {
      if (type === 'check_started' && sealed) goal.scratch.write(edit(++sealedRunCount));
    };
    return { status: await goal.run('echo 2 > value'), sealedRunCount, goal };
  }

  test('are checked again, and a breaking edit is not done', async () => {
    const { status, goal } = await runWithEdits(() => ({ value: '3\n' }));
    expect(status).toMatchObject({ status: 'halted', criteria: [{ verdict: 'not_met' }] });
    expect(goal.events('edited')).toHaveLength(1);
  });

  test('are part of the verified tree if the checks still pass', async () => {
    const { status, sealedRunCount, goal } = await runWithEdits(() => ({ notes: 'mine' }));
    expect([status.status, sealedRunCount]).toEqual(['done', 2]);
    expect(JSON.parse(goal.scratch.read('goals/goal/receipt.json')).tree).toBe(goal.events('edited')[0].to);
  });

  test.each([
    ['run.log', 1],
    ['output.txt', 2],
  ])('may include the growing log %s', async (path, expectedRunCount) => {
    const { status, sealedRunCount } = await runWithEdits((count) => ({ [path]: 'line\n'.repeat(count) }));
    expect([status.status, sealedRunCount]).toEqual(['done', expectedRunCount]);
  });

  test('leave the checks unverified if they never stop changing', async () => {
    const { status } = await runWithEdits((count) => ({ counter: `${count}\n` }));
    expect(status.criteria).toMatchObject([{ verdict: 'unverified', summary: expect.stringContaining('counter') }]);
  });
});

describe('a file criterion', () => {
  test('is not met if a check deletes the file', async () => {
    const criteria = [
      { id: 'notes', file: 'notes.md' },
      { ...DONE, run: `rm -f notes.md && ${DONE.run}` },
    ];
    const goal = await direct({ criteria, ...ONE_TURN });
    const status = await goal.run(`${FINISH}; echo text > notes.md`);
    expect(status).toMatchObject({ status: 'halted', criteria: [{ verdict: 'not_met' }, { verdict: 'met' }] });
  });
});

describe('the receipt', () => {
  test('is written although a page of the trail cannot be', async () => {
    const scratch = await signed({}, { 'goals/goal/reviews': 'my notes' });
    expect((await run(scratch, FINISH)).code).toBe(0);
    expect(JSON.parse(scratch.read('goals/goal/receipt.json')).slug).toBe('goal');
  });

  test('fails the run with the cause if it cannot be written, and is written by the next run', async () => {
    const scratch = await signed();
    mkdirSync(scratch.path('goals/goal/receipt.json/inner'), { recursive: true });
    const { code, error } = await run(scratch, FINISH);
    expect([code, error.message]).toEqual([2, expect.stringMatching(/is done, but its receipt.*receipt\.json/)]);
    expect(await call(scratch, 'status')).toMatchObject({ status: 'done', next: expect.stringContaining('missing') });

    rmSync(scratch.path('goals/goal/receipt.json'), { recursive: true });
    expect(await call(scratch, 'run', 'goal')).toMatchObject({ code: 0, next: expect.not.stringContaining('missing') });
  });
});

describe('sign', () => {
  test('names each protect or editable glob that matches no file', async () => {
    const files = { 'data/tariffs.csv': '', '.gitignore': 'local/', 'local/input': '' };
    const protect = ['data/tarifs.csv', 'data', 'local/input'];
    const goal = await direct({ criteria: [DONE], protect, editable: ['drafts/**'] }, files);
    expect(goal.shown[0].questions).toEqual([
      'data/tarifs.csv under `protect` matches no file. Did you mean data/tariffs.csv?',
      'drafts/** under `editable` matches no file. Is it relative to the project root?',
    ]);
  });
});

describe('the strength of a passing command', () => {
  test('is measured, not proved, until it has passed with the signed tests', async () => {
    const goal = await direct({ criteria: [DONE, { id: 'other', run: 'test -f other' }], ...ONE_TURN });
    expect((await goal.run(FINISH)).criteria).toMatchObject([
      { verdict: 'met', strength: 'measured' },
      { verdict: 'not_met', strength: 'measured' },
    ]);
    const texts = ['goal-state.md', 'reviews/0001.md'].map((name) => goal.scratch.read(`goals/goal/${name}`));
    expect([...texts, (await goal.scratch.cli('status')).text].join()).not.toMatch(/\bproved/);
  });
});
