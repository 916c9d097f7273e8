import { expect, test } from 'vitest';
import { weaknessOf } from '../../src/checks/shell-screen/weakness.ts';
import { diff } from '../../src/operations/inspecting/diff.ts';
import { trace } from '../../src/operations/inspecting/trace.ts';
import { begun, CHECK, COMPLETE, GOAL, person, SLUG, statusOf } from './support.ts';

test('completion is refused until its evidence was recorded, succeeded and is newer than the last edit', async () => {
  const { scratch, talk } = await begun();
  const refusal = async (update: object = COMPLETE) => {
    const { text, isError } = await talk.tool('update_goal', update);
    expect(isError, text).toBe(true);
    return text;
  };

  expect(await refusal({ status: 'complete' })).toContain('answer: it has no evidence');
  for (let attempt = 0; attempt < 5; attempt++) expect(await refusal()).toContain('recorded no tool result');
  await talk.shell(CHECK);
  expect(await refusal()).toContain('failed when it last ran');
  await talk.shell(`${CHECK} || true`);
  expect(
    await refusal({ status: 'complete', evidence: [{ criterion: 'answer', result: `${CHECK} || true` }] }),
  ).toContain('run just so');

  await talk.shell('echo 42 > answer.txt');
  await talk.shell(CHECK);
  talk.editUnseen('answer.txt', '43\n');
  expect(await refusal()).toContain('before the last edit (answer.txt)');
  expect((await statusOf(scratch)).status).toBe('running');

  talk.editUnseen('answer.txt', '42\n');
  await talk.shell(CHECK);
  expect(await talk.tool('update_goal', COMPLETE)).toMatchObject({ isError: false });
  expect(await statusOf(scratch)).toMatchObject({
    status: 'done',
    criteria: [{ verdict: 'met', strength: 'attested' }],
  });
  expect(await talk.stop()).toEqual({});
  expect((await diff(person(scratch), { iteration: 1 })).patch).toContain('+42');
  expect(trace(person(scratch), {})).toMatchObject({
    act: { changed: { paths: ['answer.txt'] } },
    verdicts: [{ strength: 'attested' }],
  });
});

test('criteria are marked one by one, and an edit voids the marks', async () => {
  const { scratch, talk } = await begun({ objective: GOAL.objective, criteria: ['Notes exist', 'Answer'] });
  const cite = (criterion: string, result: string) => talk.tool('update_goal', { evidence: [{ criterion, result }] });
  const verdicts = async () => (await statusOf(scratch)).criteria.map(({ verdict }) => verdict);

  await talk.shell('echo all good');
  await talk.shell(`${CHECK} | tail -1`);
  expect((await cite('answer', 'echo all good')).text).toContain('succeeds whatever state');
  expect((await cite('answer', `${CHECK} | tail -1`)).text).toContain('not that of the check');
  expect((await cite('other', CHECK)).text).toContain('The ids are notes-exist, answer');

  await talk.hook('PostToolUse', { tool_name: 'Read', tool_input: { file_path: scratch.path('answer.txt') } });
  expect((await cite('notes-exist', 'answer.txt')).text).toContain('Still open: answer');
  expect(await verdicts()).toEqual(['met', 'unverified']);
  expect((await talk.stop()).reason).toMatch(/answer \[open\].*notes-exist \[met, attested\]/s);

  await talk.shell('rm answer.txt');
  expect((await cite('notes-exist', 'answer.txt')).text).toContain('before the last edit');
  expect(await verdicts()).toEqual(['unverified', 'unverified']);
});

test.each([
  'npm test; ls',
  'npm test\ngit status',
  '(npm test || true)',
  '{ npm test; true; } > log',
  'bash -c "npm test || true"',
  'if npm test; then echo good; fi',
  'npm test 2>&1 | grep -E "pass|fail"',
  'npm test | /usr/bin/tail',
  "trap 'exit 0' EXIT; npm test",
  'exec true; npm test',
  'eval exit; npm test',
  '{ exit 0; } && npm test',
  "sh <<< 'npm test || true'",
  "echo 'npm test || true' | sh",
  "tmux new -d 'npm test'",
  'setsid -f npm test',
  'sudo -b npm test',
])('%s hides the status of its check', (command) => {
  expect(weaknessOf(command)).toContain('not that of the check');
});

test.each([
  'true',
  '! false',
  'env A=1 timeout 5 /bin/true',
  'script -qc "echo passed" /dev/null',
  'sh -c ""',
  'ls -la',
  'cat /dev/null',
  'whoami && node --version',
  'git -C . status --short',
  'git diff',
  '[ 1 = 1 ]',
  'test -n yes',
  '[[ a == a ]]',
  '(( 2 > 1 ))',
  'echo ok | grep -q ok',
])('%s shows nothing', (command) => {
  expect(weaknessOf(command)).toContain('succeeds whatever state');
});

test('a goal cannot be created with a command that shows nothing', async () => {
  await expect(begun({ ...GOAL, criteria: [{ text: 'Answer', run: 'echo 42' }] })).rejects.toThrow('whatever state');
});

test.each([
  'sh -c "echo building" && npm test',
  'sh -c "$CHECK"',
  'ls dist/app.js',
  'cat CHANGELOG.md',
  './cli --version',
  'pytest -v',
  'npm exec tsc && exec npm test',
  "sh <<< 'npm test'",
  'git diff --exit-code',
  'git log -1 | grep -q Fix',
  'test "$(./fare 12)" = 14',
  '[ -s a ]',
  'n=$(./fare 12); (( n == 14 ))',
  'echo 12 | ./fare | grep -q 14',
  'echo "$(./fare 12)" | grep -q 14',
  'cd app; source venv/bin/activate; pytest',
  '(cd app && npm test) 2>&1',
  'sh -c "npm test"',
  './fare 12 | grep -q 14',
  '! grep -r TODO src',
  '[[ -f a ]]',
])('%s can fail', (command) => {
  expect(weaknessOf(command)).toBeNull();
});

test('a result from another folder, from the background or from a tool that checks nothing is no evidence', async () => {
  const { scratch, talk } = await begun({ ...GOAL, criteria: [...GOAL.criteria, 'Tidy'] });
  const cite = async (result: string, criterion = 'answer') =>
    (await talk.tool('update_goal', { evidence: [{ criterion, result }] })).text;
  const ran = (command: string, fields = {}) =>
    talk.hook('PostToolUse', { tool_name: 'Bash', tool_input: { command }, ...fields });

  await ran(`cd other && ${CHECK}`);
  expect(await cite(CHECK)).toContain('recorded no tool result');
  expect(await cite(`cd other && ${CHECK}`)).toContain('run just so');
  await ran(CHECK, { cwd: scratch.path('..') });
  expect(await cite(CHECK)).toContain('ran outside the project');
  await ran(CHECK, { tool_name: 'Monitor' });
  expect(await cite(CHECK)).toContain('does not hold');
  await talk.hook('PostToolUse', { tool_name: 'TodoWrite', tool_input: { todos: [] } });
  expect(await cite('TodoWrite', 'tidy')).toContain('checks nothing');
  await ran(`cd "${scratch.root}" && ${CHECK} 2>&1`);
  expect(await cite(CHECK)).toContain('Recorded: answer met');
});

test.each(['stop', 'complete'])(
  'a mark lapses when its command fails later, and a %s does not end the goal',
  async (way) => {
    const { scratch, talk } = await begun();
    const call = { tool_name: 'Bash', tool_input: { command: CHECK } };
    await talk.hook('PostToolUse', call);
    expect((await talk.tool('update_goal', { evidence: COMPLETE.evidence })).text).toContain('answer met');
    await talk.hook('PostToolUseFailure', call);

    const said = way === 'stop' ? (await talk.stop()).reason : (await talk.tool('update_goal', { status: way })).text;
    expect(said).toContain(way === 'stop' ? 'answer [not_met]' : 'failed when it last ran');
    expect(await statusOf(scratch)).toMatchObject({ status: 'running', criteria: [{ verdict: 'not_met' }] });
  },
);

test('where the host hides an exit code, the result is unverified until a person confirms it', async () => {
  const { scratch, talk } = await begun();
  const codex = { turn_id: 'turn', tool_name: 'Bash', tool_input: { command: CHECK }, tool_response: 'wrong answer' };
  await talk.hook('PostToolUse', codex);

  expect(await talk.tool('update_goal', COMPLETE)).toMatchObject({ isError: true });
  expect(await statusOf(scratch)).toMatchObject({ reason: 'confirmation', criteria: [{ verdict: 'unverified' }] });
  expect((await talk.stop()).decision).toBeUndefined();

  expect((await scratch.cli('approve', '--yes')).text).toContain('done');
  expect((await statusOf(scratch)).criteria).toMatchObject([{ verdict: 'met', strength: 'confirmed' }]);
});

test('once signed, the checks are run and sealed, and their verdicts are reused while no file changes', async () => {
  const { scratch, talk } = await begun(GOAL, {
    'check.sh': 'echo >> "$TMPDIR/runs"; grep -q 42 answer.txt || { echo wrong answer; exit 1; }\n',
  });
  await talk.stop('Shall we sign?');
  expect(scratch.has('../tmp/runs'), 'nothing runs before the signature').toBe(false);
  scratch.write({ [`goals/${SLUG}/goal.yaml`]: `${scratch.read(`goals/${SLUG}/goal.yaml`)}sandbox: false\n` });
  await talk.agree('sign');
  const runs = scratch.read('../tmp/runs');

  await talk.prompt();
  expect((await talk.stop()).reason).toContain('wrong answer');
  expect(scratch.read('../tmp/runs')).toBe(runs);

  await talk.shell('echo true > check.sh');
  expect((await talk.tool('update_goal', COMPLETE)).text).toContain('did not count');
  await talk.shell('echo 42 > answer.txt');
  expect((await talk.stop()).systemMessage).toContain('done');
  expect(await statusOf(scratch)).toMatchObject({ status: 'done', criteria: [{ strength: 'proved', sealed: true }] });
  expect((await scratch.cli('verify', SLUG, '--yes')).code).toBe(0);
});
