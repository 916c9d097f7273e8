import { expect, test } from 'vitest';
import { findPlaintext } from '../support/plaintext.ts';
import { answerProject, CHECK, COMPLETE, GOAL, statusOf, Talk } from './support.ts';

test("a session goal reports the agent's deletion of an ignored file, and ends with no secret stored", async () => {
  const scratch = answerProject({ '.gitignore': '*.db\n', 'a.db': 'rows', '.env': 'SETTING=vq83-made-up\n' });
  const talk = new Talk(scratch);
  await talk.tool('create_goal', GOAL);
  await talk.shell('rm a.db; echo 42 > answer.txt');
  await talk.shell(CHECK);
  await talk.tool('update_goal', COMPLETE);
  expect(await statusOf(scratch)).toMatchObject({
    status: 'done',
    excluded: { files: [{ path: 'a.db', change: 'removed', isRestorable: true }] },
  });
  expect(findPlaintext(scratch.env.GOALSEAL_HOME, 'vq83-made-up')).toEqual([]);
});
