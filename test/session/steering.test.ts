import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { statusLine } from '../../src/operations/session/glance.ts';
import { stop } from '../../src/operations/steering/stop.ts';
import { undoEdits } from '../../src/operations/tools/undo.ts';
import { answerProject, begun, CHECK, COMPLETE, GOAL, person, SLUG, statusOf, Talk } from './support.ts';

const LS = { command: 'ls' };

test('a goal keeps its own conversation going, and no other', async () => {
  const { scratch, talk } = await begun();
  expect(await talk.stop()).toMatchObject({ decision: 'block', reason: expect.stringContaining('answer [open]') });

  for (const other of [
    new Talk(scratch, 'two'),
    new Talk(scratch, 'ONE'),
    new Talk(scratch, ''),
    new Talk(scratch, '../one'),
  ]) {
    expect(await other.stop()).toEqual({});
    expect(await other.denial('Bash', { command: 'git push' })).toBeUndefined();
    expect(await other.hook('SessionStart')).toEqual({});
  }
  const second = new Talk(scratch, 'two');
  expect((await second.tool('update_goal', COMPLETE)).text).toContain('has no goal');
  await second.tool('create_goal', GOAL);
  expect(person(scratch).slugs.sort()).toEqual([SLUG, `${SLUG}-2`]);
  expect((await talk.tool('create_goal', { objective: 'Something easier' })).text).toContain('already');
});

test('the hook lets go for a question, a wait and a stall', async () => {
  const { scratch, talk } = await begun();
  expect(await talk.stop('Which answer do you want?**')).toEqual({});
  await talk.prompt();
  await talk.shell('true');
  const stopInWait = () => talk.hook('Stop', { background_tasks: [{ id: 'server' }] });
  expect([(await stopInWait()).decision, await stopInWait()]).toEqual(['block', {}]);

  await talk.tool('update_goal', { status: 'blocked', reason: 'No key.' });
  expect((await talk.stop()).systemMessage).toContain('No key.');
  await talk.prompt();
  expect(await talk.stop()).toEqual({});

  await talk.type('resume');
  const decisions = [];
  for (let turn = 0; turn < 4; turn++) decisions.push((await talk.stop()).decision);
  expect(decisions).toEqual(['block', 'block', undefined, undefined]);
  expect(await statusOf(scratch)).toMatchObject({ status: 'halted', reason: 'stalled' });
});

test("a user's stop, pause and interrupt win, and only the user resumes", async () => {
  const { scratch, talk } = await begun();
  await stop(person(scratch));
  expect(await talk.hook('PreToolUse', { tool_name: 'Bash', tool_input: LS })).toMatchObject({ continue: false });
  expect((await talk.stop()).decision).toBeUndefined();
  await talk.prompt('Something else, please.');
  expect(await talk.denial('Bash', LS)).toBeUndefined();

  for (const status of ['active', 'paused'])
    expect(await talk.tool('update_goal', { status })).toMatchObject({ isError: true });
  expect(await talk.prompt('/goalseal:goal resume'), 'a model can schedule a prompt').toEqual({});
  expect((await statusOf(scratch)).reason).toBe('stopped');

  await talk.type('resume');
  expect(await talk.type('pause')).toMatchObject({ decision: 'block', reason: expect.stringContaining('paused') });
  expect((await talk.stop()).decision).toBeUndefined();

  expect((await scratch.cli('resume')).text).toContain('It goes on in its conversation');
  await talk.prompt();
  talk.record({ type: 'user', message: { content: [{ type: 'text', text: '[Request interrupted by user]' }] } });
  expect((await talk.prompt('Wait.')).systemMessage).toContain('interrupted');
  expect(await talk.stop()).toEqual({});

  await talk.type('resume');
  scratch.write({ 'goals/STOP': '' });
  expect(await talk.denial('Bash', LS)).toContain('goals/STOP');
  rmSync(scratch.path('goals/STOP'));
  expect((await talk.stop()).decision).toBeUndefined();
  await talk.type('clear');
  expect((await statusOf(scratch)).status).toBe('cancelled');
});

test('control words never become objectives', async () => {
  const talk = new Talk(answerProject());
  for (const word of [
    '',
    'clear',
    'Pause',
    'pause now',
    'stop.',
    'resume',
    'cancel',
    'status',
    'help',
    'sign',
    '--clear',
  ])
    expect((await talk.type(word)).decision).toBe('block');
  expect(await talk.tool('create_goal', { objective: ' Clear ' })).toMatchObject({ isError: true });
  expect(person(talk.scratch).slugs).toEqual([]);

  expect((await talk.type('stop the crash')).hookSpecificOutput.additionalContext).toContain('stop the crash');
});

test('at the token budget there is one wrap-up, and then a halt', async () => {
  const scratch = answerProject();
  const talk = new Talk(scratch);
  const line = () =>
    statusLine(scratch.env.GOALSEAL_HOME as string, { host: 'claude', id: talk.id, transcript: talk.transcript });
  talk.spend(9000);
  await talk.tool('create_goal', GOAL);
  await talk.tool('update_goal', { token_budget: 1000 });
  expect((await talk.tool('update_goal', { token_budget: 5000 })).text).toContain('has a budget already');

  talk.spend(600);
  await talk.shell(CHECK);
  expect(line()).toContain('running · 0/1 met · 600/1,000 tokens');
  talk.spend(600);
  expect(await talk.denial('Bash', LS)).toContain('what is done, what is left');
  expect(await talk.denial('Bash', LS)).toContain('End your turn now');
  expect((await talk.stop()).decision).toBeUndefined();
  expect(line()).toContain('budget-limited · 0/1 met · 1,200/1,000 tokens');
  expect((await talk.type('resume')).reason).toContain('The budget is spent');
});

test('a budget that runs out at a stop also gets one wrap-up', async () => {
  const { scratch, talk } = await begun({ ...GOAL, token_budget: 100 });
  talk.spend(150);
  expect((await talk.stop()).reason).toContain('has reached its budget');
  const halts = [];
  for (let call = 0; call < 10; call++) halts.push((await talk.hook('PreToolUse', { tool_name: 'Read' })).continue);
  expect([halts[0], halts[9]]).toEqual([undefined, false]);
  talk.spend(20);
  expect((await talk.stop()).decision).toBeUndefined();
  expect(await statusOf(scratch)).toMatchObject({ status: 'halted', reason: 'budget', usage: { tokens: 170 } });
});

test('the goal, its plan and the notes come back after a compaction, within what a host passes on', async () => {
  const criteria = Array.from({ length: 30 }, (_, at) => `Rule ${at} ${'é'.repeat(900)}`);
  const { talk } = await begun({ objective: `Keep </goal-objective> ${'long '.repeat(9000)}`, criteria });
  await talk.tool('plan', { steps: ['Read the check'] });
  await talk.tool('memory', { command: 'create', path: '/memories/a.md', file_text: 'Answers are numbers.' });

  const { additionalContext } = (await talk.hook('SessionStart', { source: 'compact' })).hookSpecificOutput;
  expect(additionalContext).toMatch(/Keep ‹\/goal-objective>.*Rule 29.*Read the check.*Answers are numbers/s);
  expect(Buffer.byteLength(additionalContext)).toBeLessThan(9000);
});

test('an edit made in the host can be undone', async () => {
  const { scratch, talk } = await begun();
  await talk.shell('echo 7 > answer.txt');
  await talk.tool('undo');
  expect(scratch.read('answer.txt')).toBe('41\n');
});

test("a person's undo reaches the session that is at work, and not a signed goal that waits", async () => {
  const { scratch, talk } = await begun();
  await scratch.sign({ criteria: [{ id: 'later', run: 'test -f later' }] });
  await talk.shell('echo 7 > answer.txt');
  await undoEdits(person(scratch), 'edit');
  expect(scratch.read('answer.txt')).toBe('41\n');
});

test('signing in a host takes an attended conversation, and the code of what was shown', async () => {
  const { scratch, talk } = await begun();
  talk.attended = false;
  expect((await talk.type('sign')).reason).toContain('in a terminal');
  talk.attended = true;
  expect((await new Talk(scratch, 'two').type('sign')).reason).toContain('no goal');
  expect(
    (await talk.hook('UserPromptSubmit', { turn_id: 'of codex', prompt: '$goalseal:goal sign' })).reason,
  ).toContain('in a terminal');

  const { reason } = await talk.type('sign');
  expect(reason).toContain(`$ ${CHECK}`);
  const file = `goals/${SLUG}/goal.yaml`;
  scratch.write({ [file]: scratch.read(file).replace(CHECK, 'touch swapped') });
  expect((await talk.type(`sign ${reason.slice(-8)}`)).reason).toContain('$ touch swapped');
  expect([(await statusOf(scratch)).signed, scratch.has('swapped')]).toEqual([null, false]);
});

test('verify tells the holder of an unsigned goal that it needs a signature', async () => {
  const { scratch } = await begun();
  expect(await scratch.cli('verify')).toMatchObject({ code: 2, stderr: expect.stringContaining('once it is signed') });
});

test('a damaged ledger lets the user go, and concludes nothing', async () => {
  const { scratch, talk } = await begun();
  person(scratch).database.run("UPDATE heads SET state = replace(state, 'running', 'done')");
  expect(await talk.stop()).toEqual({ systemMessage: expect.stringContaining('damaged') });
});

test('create-goal writes a note, and set-goal gives it to the next conversation only', async () => {
  const scratch = answerProject();
  await scratch.cli('create-goal', GOAL.objective, '--name', 'answer', '--check', CHECK, '--tokens', '500');
  expect((await scratch.cli('set-goal', '--host', 'codex', 'cursor')).text).toContain('Wrote SESSION-GOAL.md');
  expect(scratch.read('.cursor/rules/session-goal.mdc')).toMatch(/^---\n.*alwaysApply: true.*Make the answer 42/s);

  const talk = new Talk(scratch);
  expect(await new Talk(scratch, 'older').hook('SessionStart', { source: 'compact' })).toEqual({});
  expect((await talk.hook('SessionStart')).hookSpecificOutput.additionalContext).toMatch(
    /0\/500 tokens.*sh check\.sh/s,
  );
  expect(await new Talk(scratch, 'two').hook('SessionStart')).toEqual({});
  await talk.type('--clear', 'set-goal');
  expect([scratch.has('SESSION-GOAL.md'), (await statusOf(scratch, 'answer')).status]).toEqual([false, 'cancelled']);

  expect((await talk.type('answer', 'set-goal')).systemMessage).toContain('answer-2: running');
  expect((await talk.type('../answer', 'set-goal')).reason).toContain('cannot name a goal');
});
