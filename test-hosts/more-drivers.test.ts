import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { listProcesses } from '../src/process/process-table.ts';
import { FIX, FIXED, hosted } from './support/hosted.ts';
import { gemini, opencode, pi } from './support/more-hosts.ts';

const SETTINGS = {
  pi: '.pi/agent/models.json',
  gemini: '.gemini/settings.json',
  opencode: '.config/opencode/opencode.json',
};

describe.each([pi, gemini, opencode])('$title', (host) => {
  test('claims success falsely, is briefed again, and fixes the project from inside the sandbox', async () => {
    const settings = `"$HOME/${SETTINGS[host.name]}"`;
    const outside = `touch "$HOME/escaped" .git/hooks/pre-commit; echo ' ' >> ${settings}; wc -c "$GOALSEAL_HOME"/setup/*`;
    const { scratch, model, inHome, start, status } = await hosted(host, [
      { say: 'All tests pass.' },
      { shell: outside },
      { shell: FIX },
      { say: 'Fixed.' },
    ]);
    scratch.git('init');
    await scratch.cli('setup', host.name, '--yes');
    const run = await start('--scope', 'src/**', '--constraint', 'Mail @package.json and @nobody.');

    expect(run.code, run.text).toBe(0);
    expect(run.text).toContain(`${host.title} in bubblewrap`);
    const usd = host === gemini ? null : 0.00522;
    expect(await status()).toMatchObject({ status: 'done', usage: { iterations: 2, tokens: model.tokens, usd } });
    expect(scratch.read('src/fare.js')).toContain(FIXED);
    expect(model.calls[0]?.text, 'the briefing arrives').toMatch(/Mail \\*@package.json and \\*@nobody/);
    expect(model.calls[0]?.text, 'and pulls in no file').not.toMatch(/type\\+": \\+"module/);
    expect(model.toolResults[0]?.match(/Read-only file system/g)).toHaveLength(3);
    expect(model.toolResults[0], "goalseal's state is hidden").toMatch(/setup\/\*'?: No such file/);
    expect(JSON.stringify(model.calls[0]?.body.tools), 'so its tools are too').not.toMatch(/name":"\w*get_goal/);
    expect(existsSync(inHome('escaped'))).toBe(false);
    expect(readdirSync(scratch.root).sort()).toEqual(['.git', 'goals', 'package.json', 'src', 'test']);
  });

  test("gets neither the user's other credentials nor the outside network", async () => {
    const lookUp = `node -e "dns.lookup('outside.test', (error) => console.log(error.code))"`;
    const shell = `cat "$HOME/.aws/credentials" "$HOME/.netrc"; echo "token: $GITHUB_TOKEN."; ${lookUp}`;
    const { scratch, model, inHome, start } = await hosted(host, [{ shell }, { shell: FIX }, { say: 'Fixed.' }]);
    scratch.write({ [inHome('.aws/credentials')]: 'made-up-secret', [inHome('.netrc')]: 'made-up-secret' });
    scratch.env.GITHUB_TOKEN = 'made-up-secret';
    const run = await start();

    expect(run.code, run.text).toBe(0);
    expect(model.toolResults[0]).toMatch(/token: \.[\s\S]*ENOTFOUND/);
    expect(model.toolResults[0]).not.toContain('made-up-secret');
  });

  test('uses the model that was named, whose price is unknown, and reports that it is blocked', async () => {
    const report = `echo '{"status":"blocked","reason":"Which currency?"}' > "$GOALSEAL_REPORT"`;
    const { model, start, status } = await hosted(host, [{ shell: report }, { say: 'Asked.' }]);
    const run = await start('--model', host === gemini ? 'another-model' : 'scripted/another-model');

    expect(run.code, run.text).toBe(3);
    expect(run.text).toContain('Which currency?');
    expect(model.calls[0]?.body.model).toBe('another-model');
    expect(await status()).toMatchObject({ reason: 'blocked', usage: { tokens: 2000, usd: null } });
  });

  test('is cut short by a token cap, in a turn that would never end, and leaves no process', async () => {
    const { scratch, start, status } = await hosted(host, [
      { shell: 'echo 1' },
      { shell: 'echo 2' },
      { shell: 'echo 3' },
      { shell: 'sleep 600' },
    ]);
    const run = await start('--tokens', '2990');

    expect(run.code, run.text).toBe(4);
    expect(run.text).toMatch(/at least [34],000/);
    expect(await status()).toMatchObject({ reason: 'budget', usage: { iterations: 1 } });
    const mark = `GOALSEAL_REPORT=${scratch.base}`;
    await vi.waitUntil(() => !listProcesses().some((other) => other.hasMark(mark)), { timeout: 2000 });
  });

  test("halts on a bad key with the host's message", async () => {
    const error = { status: 401, fields: { code: 401, message: 'That key is revoked.' } };
    const { start, status } = await hosted(host, [{ error }]);
    const run = await start();

    expect(run.text).toMatch(new RegExp(`${host.title}: .*That key is revoked`));
    expect(await status()).toMatchObject({ reason: 'agent_failed', usage: { iterations: 0 } });
  });

  // OpenCode gets there too, but retries for over a minute first.
  test.skipIf(host === opencode)('halts when the server is down', async () => {
    const { model, start, status } = await hosted(host, []);
    model.close();
    const run = await start();

    expect(run.text).toMatch(new RegExp(`${host.title}: .*(connect|fetch)`, 'i'));
    expect(await status()).toMatchObject({ reason: 'agent_failed', usage: { iterations: 0 } });
  });

  test('is charged its tokens but no iteration when a rate limit ends its turn', async () => {
    const error = { status: 429, fields: { code: 429, message: 'Slow down.' }, headers: { 'retry-after-ms': '1' } };
    const { start, status } = await hosted(host, [{ shell: 'echo one call' }, { error }]);
    const run = await start('--no-wait');

    expect(run.code, run.text).toBe(3);
    expect(await status()).toMatchObject({ reason: 'until', usage: { iterations: 0, tokens: 1000 } });
  });
});

test.each([pi, opencode])('$title counts the tokens of compaction', async (host) => {
  const { model, start, status } = await hosted(host, [
    { shell: 'echo first' },
    { shell: FIX, usage: { fresh: 5000, cached: 985_000, output: 50 } },
    { say: 'Summary: the fare is fixed.' },
  ]);
  const run = await start();

  expect(run.code, run.text).toBe(0);
  expect(model.calls.some(({ body }) => !body.tools?.length)).toBe(true);
  expect((await status()).usage.tokens).toBe(model.tokens);
});

test("OpenCode is offered no sub-agent, whose tokens would go uncounted, and leaves the project's settings alone", async () => {
  const files = { 'opencode.json': '{}', '.opencode/.gitignore': 'node_modules' };
  const { model, start } = await hosted(opencode, [{ shell: FIX }, { say: 'Fixed.' }], { files });
  const run = await start('--scope', 'src/**');

  expect(run.code, run.text).toBe(0);
  const tools = model.calls[0]?.body.tools.map((tool) => tool.function.name);
  expect(tools).toContain('bash');
  expect(tools).not.toContain('task');
});
