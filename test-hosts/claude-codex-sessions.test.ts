import { describe, expect, test } from 'vitest';
import type { Reply } from './model/wire.ts';
import { codexConversation, setUpIn } from './support/conversation.ts';
import { FIX } from './support/hosted.ts';
import { codex } from './support/hosts.ts';
import { addRemote } from './support/remote.ts';
import { GOAL, goalIn, isSummaryRequest, OBJECTIVE, playing } from './support/session.ts';
import { inClaude, inCodex } from './support/session-hosts.ts';

describe.each([inClaude, inCodex])('a session goal in $title', ({ open, command, tool, ...host }) => {
  test('takes up a signed goal, is not let off by a weakened test, and proves it', async () => {
    const { scratch, model } = await setUpIn(
      host,
      playing({ shell: 'echo > test/fare.test.js' }, { say: 'Done.' }, { shell: FIX }, { say: 'Fixed.' }),
    );
    await scratch.sign({ objective: OBJECTIVE, criteria: [{ id: 'tests', run: 'npm test' }] }, 'fares');
    await open(scratch).type(`${command} resume fares`);

    expect(model.calls[2]?.text).toContain('Those changes did not count');
    expect(await goalIn(scratch)).toMatchObject({ status: 'done', criteria: [{ strength: 'proved', sealed: true }] });
  });

  test('is told again after a compaction', async () => {
    const full = { shell: 'echo working', usage: { fresh: 10, cached: 990_000, output: 10 } };
    const { scratch, model } = await setUpIn(
      host,
      playing(tool('create_goal', GOAL), full, { say: 'Which currency?' }),
    );
    await open(scratch).type('Set a goal for the fares.');

    expect(model.calls.some(isSummaryRequest)).toBe(true);
    expect(model.toolResults.join(), "create_goal's answer is gone").not.toContain(OBJECTIVE);
    expect(model.calls.at(-1)?.text).toMatch(/works on the goal.*each km costs 2.*tests-pass \[open\]/);
  });

  test('leaves another conversation alone, and obeys a typed command with no model call', async () => {
    const { scratch, model } = await setUpIn(
      host,
      playing(tool('create_goal', GOAL), { say: 'Which currency?' }, tool('get_goal', {}), { say: 'Hello.' }),
    );
    const first = open(scratch);
    await first.type('Set a goal for the fares.');
    await open(scratch).type('Say hello.');

    expect(model.toolResults[0]).toContain('has no goal');
    expect(model.calls[3]?.text).not.toContain(OBJECTIVE);
    await first.type(`${command} pause`);
    expect((await goalIn(scratch)).status).toBe('paused');
    expect(model.calls).toHaveLength(4);
  });

  test('holds a push, and cannot be signed where nobody attends', async () => {
    const { scratch, model } = await setUpIn(
      host,
      playing(tool('update_goal', { ask_user: 'sign' }), { shell: 'git push origin HEAD' }),
    );
    const remote = await addRemote(scratch);
    await open(scratch).type(`${command} ${OBJECTIVE}`);

    expect(model.toolResults).toEqual([expect.stringMatching(/in a terminal/i), expect.stringContaining('is held')]);
    expect(remote.hasPush()).toBe(false);
    expect(await goalIn(scratch)).toMatchObject({ reason: 'approval', signed: null });
  });
});

test("Codex's own goal cannot be completed while goalseal's is open", async () => {
  const native = (name: string, input: object): Reply => ({ tool: { name, namespace: 'goals', input } });
  const { scratch, model } = await setUpIn(
    codex,
    playing(native('update_goal', { status: 'complete' }), { say: 'What now?' }),
  );
  await codexConversation(scratch).type(`$goalseal:goal ${OBJECTIVE}`);

  expect(model.toolResults[0]).toContain('is not met yet');
});
