import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FIX, FIXED, hosted } from './support/hosted.ts';
import { claude, codex, codexInCodeMode } from './support/hosts.ts';

describe.each([claude, codex, codexInCodeMode])('$title', (host) => {
  test('claims success falsely, is briefed again in a fresh session, and fixes the project', async () => {
    const { scratch, model, start, status } = await hosted(host, [
      { say: 'All tests pass.' },
      { say: 'Looking.', shell: 'npm test' },
      { shell: FIX },
      { say: 'Fixed.' },
    ]);
    const run = await start('--scope', 'src/**');

    expect(run.code, run.text).toBe(0);
    expect(await status()).toMatchObject({ status: 'done', usage: { iterations: 2, tokens: model.tokens } });
    expect(scratch.read('src/fare.js')).toContain(FIXED);
    expect(model.calls[0]?.text).toContain('Past ten km, each km costs 2');
    expect(model.calls[1]?.text).not.toContain('This is iteration 1');
    expect(model.calls[0]?.text.includes('tools.exec_command')).toBe(host === codexInCodeMode);
    expect(model.toolResults[0], 'the agent sees why the test fails').toContain('33 == 32');
    expect(readdirSync(scratch.root).sort()).toEqual(['goals', 'package.json', 'src', 'test']);
  });

  test('reports that it is blocked, and is not called again', async () => {
    const report = `echo '{"status":"blocked","reason":"Which currency?"}' > "$GOALSEAL_REPORT"`;
    const { model, start, status } = await hosted(host, [{ shell: report }, { say: 'Asked.' }]);
    const run = await start();

    expect(run.code, run.text).toBe(3);
    expect(run.text).toContain('Which currency?');
    expect(await status()).toMatchObject({ status: 'waiting', reason: 'blocked' });
    expect(model.calls).toHaveLength(2);
  });
});

describe.each([claude, codex])('$title', (host) => {
  test('is found on PATH, works in a git repository, and uses the model that was named', async () => {
    const { scratch, model, goal } = await hosted(host, [{ shell: FIX }, { say: 'Fixed.' }]);
    scratch.git('init');
    const run = await scratch.cli('start', ...goal, '--model', 'another-model', '--scope', 'src/**');

    expect(run.code, run.text).toBe(0);
    expect(run.text).toContain(host.title);
    expect(model.calls[0]?.body.model).toBe('another-model');
  });

  test("runs the demo, even from an agent's shell", async () => {
    const { scratch, model } = await hosted(host, [{ shell: FIX }, { say: 'Fixed.' }]);
    const run = await scratch.launch(['demo', '--agent', host.name], { env: { CLAUDECODE: '1' } }).ended;

    expect(run.code, run.text).toBe(0);
    expect(model.calls).toHaveLength(2);
  });
});
