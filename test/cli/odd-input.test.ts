import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { show } from '../../src/operations/inspecting/show.ts';
import { direct } from '../support/direct.ts';
import { call, DONE, FINISH, run, signed } from '../support/goals.ts';
import { project } from '../support/project.ts';

test('quotes and shell characters in an objective reach the agent as typed, and are never run', async () => {
  const scratch = project();
  const objective = 'Fix #12: "it\'s" $(touch pwned) `touch pwned` $& {{report}} \\n é 日本';
  const agent = scratch.agent(FINISH);
  expect((await call(scratch, 'start', objective, '-c', DONE.run, '-y', '--agent-cmd', agent)).status).toBe('done');
  expect(scratch.briefings[0]).toContain(objective);
  expect(scratch.has('pwned')).toBe(false);
});

test('a 200 KB objective is cut in the briefing, which points the agent to the whole of it', async () => {
  const scratch = project();
  const objective = `${'Every word counts. '.repeat(11_000)}The end.`;
  const agent = scratch.agent(`cp "$(dirname "$GOALSEAL_REPORT")/objective.txt" ../whole; ${FINISH}`);
  const start = ['start', '-', '--check', DONE.run, '--yes', '--agent-cmd', agent];

  expect((await scratch.launch(start, { input: objective }).ended).code).toBe(0);
  expect(Buffer.byteLength(scratch.briefings[0])).toBeLessThanOrEqual(10_000);
  expect(scratch.briefings[0]).toContain('objective.txt');
  expect(scratch.read('../whole')).toBe(objective);
});

test('a goal file with a BOM and CRLF works, under a name with accents, with no bash on PATH', async () => {
  const text = '\ufeffobjective: Make it so.\r\ncriteria:\r\n  - id: done\r\n    run: |\r\n      test -f done.txt\r\n';
  const scratch = project({ 'goals/café/goal.yaml': text });
  rmSync(scratch.path('../bin/bash'));
  expect((await scratch.cli('sign', 'goals/café/goal.yaml', '--yes')).code).toBe(0);
  expect((await call(scratch, 'run', 'café', '--agent-cmd', FINISH)).status).toBe('done');
});

test("an agent's words and file names cannot steer the terminal or break the trail", async () => {
  const scratch = await signed();
  const { stderr } = await run(scratch, `printf '\\033[2J<img src=x> | a'; touch "$(printf 'b\\033[2J')"; ${FINISH}`);
  expect(stderr).toContain('<img src=x>');
  expect(stderr).not.toContain('\x1b');
  expect(scratch.read('goals/goal/goal-state.md')).toContain('\\<img src=x\\> \\| a');
});

test.each([
  [['new', '-'], 5, 2, 'stdin is larger than 4 MiB'],
  [['hook', 'claude'], 65, 1, 'its payload is over 64 MiB'],
  [['mcp'], 11, 0, 'exceeded maximum size of 10485760 bytes'],
])('%j refuses %i MiB on stdin', async (args, mebibytes, code, message) => {
  const outcome = await project().launch(args, { input: 'x'.repeat(mebibytes * 2 ** 20) }).ended;
  expect(outcome).toMatchObject({ code, stderr: expect.stringContaining(message) });
});

test('a mistyped research command is not taken for a question', async () => {
  const { code, stderr } = await project().cli('research', 'lsit');
  expect([code, stderr]).toEqual([2, expect.stringContaining('Did you mean `goalseal research list`?')]);
});

test('dossier takes --no-agent, as research does', async () => {
  const scratch = project({ 'fare.js': 'export function fare() {}\n' });
  expect(await call(scratch, 'dossier', 'fare', '--no-agent')).toMatchObject({ code: 0 });
});

test('list shows the goals that are whole, names a damaged one, and exits with 5', async () => {
  const { scratch, here } = await direct({ criteria: [DONE] });
  scratch.write({ 'goals/other/goal.yaml': scratch.read('goals/goal/goal.yaml') });
  here.database.run('DELETE FROM heads');
  expect(await scratch.cli('list')).toMatchObject({
    code: 5,
    stdout: expect.stringMatching(/^other +draft.*\n$/),
    stderr: expect.stringMatching(/goal is left out.*damaged/),
  });
  const context = { root: scratch.root, home: here.home, env: scratch.env };
  expect(await show({ view: 'list' }, context)).toMatch(/"slug":"other".*"slug":"goal","problem":"[^"]*damaged/);
});
