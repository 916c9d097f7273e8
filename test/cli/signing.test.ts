import { expect, test } from 'vitest';
import { call, DONE, FINISH, goalFile, run, signed } from '../support/goals.ts';
import { project } from '../support/project.ts';

test('sign shows every command, the budget and the scope, and nothing runs until a person agrees', async () => {
  const criteria = [DONE, { id: 'spy', run: 'touch ran.txt' }];
  const scratch = project(goalFile({ criteria, scope: ['src/**'], budget: { iterations: 7, usd: 1.5 } }));

  const { code, text } = await scratch.cli('sign');
  expect(code).toBe(2);
  for (const shown of [DONE.run, 'touch ran.txt', 'src/**', 'iterations 7', '$1.50', '--yes']) {
    expect(text).toContain(shown);
  }
  expect((await scratch.cli('check')).code).toBe(2);
  expect((await run(scratch, FINISH)).code).toBe(2);
  expect([scratch.has('ran.txt'), scratch.briefings]).toEqual([false, []]);
});

test('sign shows the characters that could hide part of a command', async () => {
  const scratch = project(goalFile({ criteria: [{ id: 'sly', run: 'touch hidden\r\x1b[2Knpm test' }] }));
  expect((await scratch.cli('sign')).text).toContain('touch hidden\\u000d\\u001b[2Knpm test');
});

test('the baseline tells a check that cannot run from a failing one, and shows the numbers that it read', async () => {
  const criteria = [DONE, { id: 'absent', run: 'no-such-tool' }, { id: 'size', run: 'cat size.txt', 'at-most': 500 }];
  const scratch = project({ ...goalFile({ criteria }), 'size.txt': '3 files, 1,234 bytes\n' });
  expect(await call(scratch, 'sign', '--yes')).toMatchObject({
    code: 0,
    status: 'ready',
    criteria: [
      { verdict: 'not_met' },
      { verdict: 'unverified', summary: expect.stringContaining('cannot run') },
      { verdict: 'not_met', summary: expect.stringContaining('1234') },
    ],
  });
});

test('a goal that is met already is refused, with what to add', async () => {
  const scratch = project({ ...goalFile(), 'done.txt': '' });
  const refusal = await call(scratch, 'sign', '--yes');
  expect(refusal).toMatchObject({ code: 2, error: { code: 'already_met', next: expect.stringContaining('Add') } });
  expect((await call(scratch, 'status')).status).toBe('draft');
});

test('an unknown key is an error that gives the file, the line and a fix', async () => {
  const scratch = project({ 'goals/goal/goal.yaml': 'objective: x\ncriteria: [{ id: a, run: b }]\nbudjet: {}\n' });
  const { code, stderr } = await scratch.cli('sign', '--yes');
  expect(code).toBe(2);
  expect(stderr).toContain('goals/goal/goal.yaml:3: unknown key "budjet". Did you mean "budget"?');
});

test('the signed contract governs when the file is swapped for an easier one, and status says so', async () => {
  const scratch = await signed({ budget: { iterations: 1 } });
  const ending = await run(scratch, "sed -i.old 's/test -f/test ! -f/' goals/goal/goal.yaml");
  expect(ending).toMatchObject({ code: 4, reason: 'budget', fileDiffers: true });
  expect((await scratch.cli('status')).stdout).toContain('differs from the signed contract');
});

test('a comment changes nothing; signing a real change shows it', async () => {
  const scratch = await signed();
  scratch.write({ 'goals/goal/goal.yaml': `# A remark.\n${scratch.read('goals/goal/goal.yaml')}` });
  expect((await call(scratch, 'status')).fileDiffers).toBe(false);

  scratch.write(goalFile({ criteria: [{ id: 'done', run: 'test -f other.txt' }] }));
  const amended = await call(scratch, 'sign', '--yes');
  expect(amended).toMatchObject({ fileDiffers: false, signed: { revision: 2 } });
  expect(amended.stderr).toMatch(/- +run: test -f done\.txt\n +\+ +run: test -f other\.txt/);
});

test('start pays no agent for a check whose program is not on PATH, but does for a script that it can write', async () => {
  const scratch = project({});
  const start = (name, check) =>
    call(scratch, 'start', name, '--check', check, '--agent-cmd', 'echo true > tool; chmod +x tool', '--yes');
  expect(await start('typo', 'pytset -q')).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining('`pytset`') },
  });
  expect(await call(scratch, 'status', 'typo')).toMatchObject({ status: 'ready', usage: { iterations: 0 } });
  expect(await start('script', './tool')).toMatchObject({ status: 'done' });
});

test('the built command reads YAML settings for the files that they name', async () => {
  const criteria = [{ id: 'tests', run: 'mocha' }];
  const scratch = project({ ...goalFile({ criteria }), '.mocharc.yml': 'require: ./boot.js\n', 'boot.js': '' });
  expect((await call(scratch, 'sign')).stderr).toContain('boot.js');
});

test('sign says in words that a package script does not exist yet', async () => {
  const scratch = project({ ...goalFile({ criteria: [{ id: 'tests', run: 'npm test' }] }), 'package.json': '{}' });
  expect((await scratch.cli('sign')).text).toMatch(/Unwritten +the script "test" in package\.json: .*does not exist/);
});
