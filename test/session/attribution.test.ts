import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { rewind } from '../../src/operations/steering/rewind.ts';
import { answerProject, begun, GOAL, person, Talk } from './support.ts';

/** Longer than the lag of the clock that stamps files. */
const CLOCK_LAG_MS = 30;

test("rewind takes back what a conversation's tool calls wrote and committed, and keeps what the user wrote between them", async () => {
  const { scratch, talk } = await begun();
  await talk.prompt();
  await talk.shell(
    'git init -q; echo 40 > answer.txt; echo new > new.txt; git add new.txt; git -c user.name=a -c user.email=a@example.com commit -qm Work',
  );
  await sleep(CLOCK_LAG_MS);
  scratch.write({ 'notes.txt': 'mine' });
  await sleep(CLOCK_LAG_MS);
  await talk.shell('sh check.sh');
  await talk.stop('Shall I go on?');

  expect(await rewind(person(scratch), { to: 'start', consent: async () => {} })).toMatchObject({
    files: [
      { path: 'answer.txt', author: 'agent' },
      { path: 'new.txt', author: 'agent' },
    ],
    userFiles: ['notes.txt'],
  });
  expect([scratch.read('answer.txt'), scratch.read('notes.txt')]).toEqual(['41\n', 'mine']);
});

test('ignored files are attributed like any other', async () => {
  const scratch = answerProject({ '.gitignore': '*.db\n', 'agent.db': 'old', 'both.db': 'old' });
  const talk = new Talk(scratch);
  await talk.tool('create_goal', GOAL);
  await talk.prompt();
  await talk.shell('echo agent > agent.db; echo agent > both.db');
  await sleep(CLOCK_LAG_MS);
  scratch.write({ 'both.db': 'mine' });
  await talk.stop('Shall I go on?');

  expect(await rewind(person(scratch), { to: 'start', consent: async () => {} })).toMatchObject({
    files: [{ path: 'agent.db', author: 'agent' }],
    kept: ['both.db'],
  });
  expect([scratch.read('agent.db'), scratch.read('both.db')]).toEqual(['old', 'mine']);
});
