import { describe, expect, test, vi } from 'vitest';
import type { Call } from './model/server.ts';
import { PiConversation, runIn, setUpIn } from './support/conversation.ts';
import { FIX } from './support/hosted.ts';
import { pi } from './support/more-hosts.ts';
import { GOAL, goalIn, OBJECTIVE, playing } from './support/session.ts';
import { inGemini, inPi } from './support/session-hosts.ts';

// These pause on a question, which Copilot CLI does not show to a hook.
describe.each([inPi, inGemini])('a session goal in $title', ({ tool, command, open, ...host }) => {
  test('leaves another conversation in the same folder alone', async () => {
    const { scratch, model } = await setUpIn(
      host,
      playing(
        tool('create_goal', GOAL),
        { say: 'Which currency?' },
        tool('update_goal', { status: 'blocked', reason: 'No.' }),
        { say: 'Hello.' },
      ),
    );
    await open(scratch).type('Set a goal for the fares.');
    const before = await goalIn(scratch);
    await open(scratch).type('Say hello.');

    expect(model.calls).toHaveLength(4);
    expect(model.calls[3]?.text).not.toContain(OBJECTIVE);
    expect(before.status).toBe('ready');
    expect(await goalIn(scratch)).toMatchObject({ status: 'ready', usage: before.usage });
  });

  test('survives compaction', async () => {
    const huge = { fresh: 5000, cached: 985_000, output: 50 };
    const { scratch, model } = await setUpIn(
      host,
      playing(
        { shell: 'yes zebra | head -n 2000' },
        { say: 'Which currency?' },
        { shell: 'echo second', usage: huge },
        { say: 'Really?' },
      ),
    );
    const conversation = open(scratch);
    await conversation.type(`${command} ${OBJECTIVE}`);
    await conversation.type('Euros.');

    const after = model.calls.at(-1) as Call;
    expect(after.text).toContain('Some work was done.');
    expect(after.text, 'the start of the conversation is gone').not.toContain('zebra');
    expect(after.text).toContain(OBJECTIVE);
  });
});

describe('the pi package', () => {
  test('shows a footer, signs only on a yes in its dialog, and then has the checks decide', async () => {
    const { scratch, model } = await setUpIn(
      pi,
      playing(
        { tool: { name: 'create_goal', input: GOAL } },
        { say: 'Will you sign?' },
        { say: 'Done.' },
        { shell: FIX },
        { say: 'Fixed.' },
      ),
    );
    const conversation = new PiConversation(scratch);
    await conversation.type('Set a goal for the fares.');
    await conversation.type('/goal sign');
    expect(conversation.shown('confirm')).toEqual([expect.stringContaining('npm test')]);
    expect(model.calls).toHaveLength(2);

    conversation.agrees = true;
    await conversation.type('/goal sign');
    await conversation.type('Go on.');

    expect(model.calls[3]?.text, 'the agent is told what fails').toContain('33 == 32');
    expect(await goalIn(scratch)).toMatchObject({ status: 'done', criteria: [{ strength: 'proved' }] });
    // Four calls of 150 uncached tokens came after the goal was set.
    expect(conversation.shown('setStatus').at(-1)).toMatch(/done.* 600 tokens/);
  });

  test("does not take the agent's own note for evidence", async () => {
    const note = { command: 'create', path: '/memories/done.md', file_text: 'It is done.' };
    const evidence = [{ criterion: 'objective', result: note.path }];
    const { scratch, model } = await setUpIn(
      pi,
      playing(inPi.tool('memory', note), inPi.tool('update_goal', { evidence }), { say: 'What now?' }),
    );
    await new PiConversation(scratch).type(`/goal ${OBJECTIVE}`);

    expect(model.toolResults[1]).toContain('recorded no tool result');
  });

  test('lets go when the user interrupts', async () => {
    const { scratch, model } = await setUpIn(pi, playing({ shell: 'touch began; sleep 600' }));
    const conversation = new PiConversation(scratch);
    await conversation.request({ type: 'prompt', message: `/goal ${OBJECTIVE}` });
    await vi.waitUntil(() => scratch.has('began'), 60_000);
    await conversation.request({ type: 'abort' });
    await conversation.idle();

    expect(model.calls).toHaveLength(1);
    await expect
      .poll(() => goalIn(scratch), { timeout: 20_000 })
      .toMatchObject({ status: 'halted', reason: 'interrupted' });
  });

  test('works on a goal with no terminal, until it stalls', async () => {
    const { scratch } = await setUpIn(pi, playing());
    await runIn(scratch, ['pi', '--print', `/goal ${OBJECTIVE}`]);

    expect(await goalIn(scratch)).toMatchObject({ status: 'halted', reason: 'stalled' });
  });
});
