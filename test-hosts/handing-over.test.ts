import { expect, test } from 'vitest';
import { answerProject, begun, CHECK, COMPLETE, GOAL, SLUG, statusOf, Talk } from '../test/session/support.ts';
import { connect } from '../test/support/mcp.ts';

test.each(['legacy', 'auto'] as const)(
  'a person signs through a form, and only by saying yes (%s protocol)',
  async (mode) => {
    const scratch = answerProject();
    const { client, call } = await connect(scratch, {
      capabilities: { elicitation: { form: {} } },
      versionNegotiation: { mode },
    });
    const answers = [
      { action: 'decline' },
      { action: 'accept', content: { agree: 'no' } },
      { action: 'accept', content: { agree: 'yes' } },
    ] as const;
    const forms: object[] = [];
    client.setRequestHandler('elicitation/create', async ({ params }) => answers[forms.push(params) - 1] ?? answers[0]);
    const talk = new Talk(scratch);
    const announced = async (name: string, input: Record<string, unknown>) =>
      call(name, input, await talk.announce(name, input));

    await announced('create_goal', GOAL);
    for (const isError of [true, true, false]) {
      expect((await statusOf(scratch)).signed).toBeNull();
      expect(await announced('update_goal', { ask_user: 'sign' })).toMatchObject({ isError });
    }
    expect(forms[0]).toMatchObject({
      message: expect.stringContaining(`$ ${CHECK}`),
      requestedSchema: { required: ['agree'] },
    });
    expect((await statusOf(scratch)).signed?.by).toBe('tester in claude');

    expect(await announced('update_goal', COMPLETE)).toMatchObject({
      isError: true,
      text: expect.stringContaining('wrong answer'),
    });
    await talk.shell('echo 42 > answer.txt');
    expect((await announced('update_goal', COMPLETE)).text).toContain('The evidence is proved');
  },
);

test('a goal begun in one conversation goes on in another, and then under `goalseal run`', async () => {
  const { scratch, talk } = await begun();
  const other = new Talk(scratch, 'two');
  talk.spend(300);
  await talk.stop('Which answer?');

  expect((await other.type(`resume ${SLUG}`)).hookSpecificOutput.additionalContext).toContain(GOAL.objective);
  expect(await talk.stop()).toEqual({});
  expect((await other.stop()).decision).toBe('block');

  expect((await scratch.cli('run')).text).toContain(`goalseal sign ${SLUG}`);
  await scratch.cli('sign', '--yes');
  const run = await scratch.cli('run', '--agent-cmd', 'echo 42 > answer.txt');
  expect(run.code, run.text).toBe(0);
  expect((await statusOf(scratch)).usage.atLeast.tokens).toBe(300);
  expect((await other.tool('get_goal')).text).toContain('no goal');
});
