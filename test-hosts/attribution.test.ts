import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { until } from '../test/support/waiting.ts';
import { FIX, FIXED, hosted } from './support/hosted.ts';
import { claude, codex, codexInCodeMode } from './support/hosts.ts';
import { gemini, opencode, pi } from './support/more-hosts.ts';

const GENERATE = `node -e "fs.writeFileSync('src/generated.js', '')"`;
/** Stands for the time that a model takes to answer. */
const THINKING_MS = 500;

describe.each([claude, codex, codexInCodeMode, pi, gemini, opencode])('$title', (host) => {
  test("a file that the user writes between two tool calls is not the agent's for scope, diff or rewind", async () => {
    const { scratch, model, start } = await hosted(host, []);
    // Codex leaves a command out of its stream if the sandbox denied any of it.
    const replies = [{ shell: `${GENERATE}; touch /etc/denied` }, { shell: FIX }];
    model.script = async () => {
      if (model.calls.length === 2) {
        await sleep(THINKING_MS);
        scratch.write({ 'notes.txt': 'mine' });
        await sleep(THINKING_MS);
      }
      return replies[model.calls.length - 1] ?? { say: 'Fixed.' };
    };
    const run = await start('--scope', 'src/**');
    expect(run.code, run.text).toBe(0);

    expect((await scratch.json('diff')).userFiles).toEqual(['notes.txt']);
    expect((await scratch.json('rewind', '--yes')).files).toEqual([
      { path: 'src/fare.js', change: 'changed', author: 'agent' },
      { path: 'src/generated.js', change: 'removed', author: 'unknown' },
    ]);
    expect(scratch.read('notes.txt')).toBe('mine');
    expect(scratch.read('src/fare.js')).not.toContain(FIXED);
  });
});

test("what a detached process writes after its command has returned is still the agent's", async () => {
  const detach = `node -e "child_process.spawn('sh', ['-c', 'sleep 1; touch outside.txt'], { detached: true, stdio: 'ignore' }).unref()"`;
  const { scratch, model, start, status } = await hosted(pi, []);
  model.script = async () => {
    if (model.calls.length === 1) return { shell: `${FIX}; ${detach}` };
    await until(() => scratch.has('outside.txt'));
    return { say: 'Fixed.' };
  };
  await start('--scope', 'src/**');
  expect(await status()).toMatchObject({ reason: 'scope' });
});
