import { expect, test } from 'vitest';
import { DONE, FINISH, report, signed } from '../test/support/goals.ts';
import { project } from '../test/support/project.ts';

test('every command prints one JSON value with --json, and has its documented exit code', async () => {
  const scratch = project();
  const steps = [
    [0, 'list'],
    [2, 'status'],
    [2, 'no-such-command'],
    [0, 'new', 'Make it so', '--check', DONE.run, '--ask', 'Is it so?'],
    [0, 'sign', '--yes'],
    [1, 'check'],
    [0, 'pause'],
    [4, 'run'],
    [0, 'stop'],
    [3, 'resume', '--agent-cmd', FINISH],
    [0, 'reject'],
    [3, 'resume'],
    [0, 'approve', '--yes'],
    [0, 'check'],
    [0, 'diff'],
    [3, 'verify'],
    [0, 'rewind', '--yes'],
    [0, 'cancel'],
  ] as const;
  for (const [expected, ...args] of steps) {
    const { code, stdout } = await scratch.cli(...args, '--json');
    expect([args[0], code, typeof JSON.parse(stdout)]).toEqual([args[0], expected, 'object']);
  }
  expect(await scratch.json('list')).toEqual([await scratch.json('status')]);
});

test('in a pipe, a run talks in plain lines and hands off with the ending, verdicts, cost and next command', async () => {
  const scratch = await signed();
  const agent = report({ status: 'blocked', reason: 'No key', tokens: 1500, usd: 0.25 });
  const { stdout, stderr, text } = await scratch.cli('run', '--agent-cmd', agent);

  expect(stderr).toMatch(/No sandbox.*push or deploy is not blocked[\s\S]*Iteration 1 /);
  expect(stdout).toMatch(
    /waiting \(blocked\)[\s\S]*No key[\s\S]*done +not met[\s\S]*\$0\.25[\s\S]*goalseal resume goal/,
  );
  expect(text).not.toContain('\x1b');
  expect(await scratch.json('status')).toMatchObject({
    slug: 'goal',
    status: 'waiting',
    reason: 'blocked',
    iteration: 1,
    criteria: [{ id: 'done', verdict: 'not_met' }],
    usage: { iterations: 1, seconds: expect.any(Number), tokens: 1500, usd: 0.25 },
    budget: { iterations: 10, seconds: 7200 },
    isolation: { sandboxed: false, outwardBlocked: false },
  });
});

test('a run finishes although its reader has gone', async () => {
  const scratch = await signed();
  const { child, ended } = scratch.launch(['run', '--agent-cmd', FINISH]);
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await ended).code).toBe(0);
});
