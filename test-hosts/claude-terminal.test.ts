import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import which from 'which';
import type { Script } from './model/server.ts';
import { setUpIn } from './support/conversation.ts';
import { FIX } from './support/hosted.ts';
import { claude } from './support/hosts.ts';
import { GOAL, goalIn, OBJECTIVE, playing } from './support/session.ts';

/** Claude Code's own interface, on a pseudo-terminal at which the test types. */
async function openTerminal(script: Script) {
  const { scratch, model, inHome } = await setUpIn(claude, script);
  const { root, env } = scratch;
  const introduced = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['dummy'] },
    projects: { [scratch.root]: { hasTrustDialogAccepted: true } },
  };
  scratch.write({ [inHome('.claude.json')]: JSON.stringify(introduced) });
  const command = `${which.sync('stty')} cols 200 rows 60; exec claude --permission-mode=dontAsk --allowedTools=Bash`;
  const child = spawn(which.sync('script'), ['-qc', command, '/dev/null'], {
    cwd: root,
    env: { ...env, TERM: 'xterm' },
  });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  onTestFinished(async () => {
    if (child.kill()) await once(child, 'exit');
  });

  // The interface moves the cursor in place of writing a space.
  const shows = (pattern: RegExp) =>
    vi.waitFor(() => {
      const text = stripVTControlCharacters(screen).replace(/\s/g, '');
      expect(text).toMatch(pattern);
      return text.match(pattern) ?? [];
    }, 90_000);
  async function type(line: string) {
    screen = '';
    child.stdin.write(line);
    await shows(new RegExp(line.replace(/\s/g, '').slice(-8)));
    child.stdin.write('\r');
  }
  await shows(/shift\+tab/);
  return { scratch, model, shows, type, pressEscape: () => child.stdin.write('\x1b') };
}

test('a person signs by a typed command in the real Claude Code, and its status line follows the goal', async () => {
  const create = { tool: { name: 'mcp__plugin_goalseal_goalseal__create_goal', input: GOAL } };
  const { scratch, shows, type } = await openTerminal(playing(create, { say: 'Will you sign it?' }, { shell: FIX }));

  await type('Set a goal for the fares');
  await shows(/Willyousignit/);
  await vi.waitUntil(async () => (await goalIn(scratch)).status === 'ready', { timeout: 90_000, interval: 500 });
  await shows(/0\/1met/);
  await type('/goalseal:goal sign');
  const [, code] = await shows(/\$npmtest.*Toagree,type:\/goalseal:goalsign([\da-f]{8})/);
  expect((await goalIn(scratch)).signed).toBeNull();

  await type(`/goalseal:goal sign ${code}`);
  await shows(/goalsealrun/);
  await type('Please carry on');
  await shows(/Theevidenceisproved/);
  expect(await goalIn(scratch)).toMatchObject({ status: 'done', signed: { by: 'tester in claude' } });
});

test('Escape in the real Claude Code halts the goal, and the next prompt is left alone', async () => {
  const script = playing({ shell: 'touch began; sleep 100' }, { say: 'It is Monday.' });
  const { scratch, model, shows, type, pressEscape } = await openTerminal(script);

  await type(`/goalseal:goal ${OBJECTIVE}`);
  await vi.waitUntil(() => scratch.has('began'), 90_000);
  pressEscape();
  await shows(/Interrupted/);
  await type('What day is it');
  await shows(/ItisMonday/);
  expect(await goalIn(scratch)).toMatchObject({ status: 'halted', reason: 'interrupted' });
  expect(model.calls.filter(({ text }) => text.includes('Keep going: not every'))).toEqual([]);
});
