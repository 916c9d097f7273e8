import { describe, expect, test } from 'vitest';
import type { Reply } from './model/wire.ts';
import { FIX, hosted } from './support/hosted.ts';
import { claude, codex, codexInCodeMode } from './support/hosts.ts';

const SUBTASK = 'a subtask of its own';

const DELEGATING = [
  {
    host: claude,
    steps: [{ tool: { name: 'Agent', input: { description: 'Help', prompt: SUBTASK, run_in_background: false } } }],
  },
  {
    host: codexInCodeMode,
    steps: [
      { name: 'spawn_agent', input: { task_name: 'help', message: SUBTASK, fork_turns: 'none' } },
      { name: 'wait_agent', input: {} },
    ].map((call) => ({ tool: { ...call, namespace: 'collaboration' } })),
  },
];

test.each(DELEGATING)("$host.title counts a sub-agent's tokens, once", async ({ host, steps }) => {
  const main: Reply[] = [...steps, { shell: FIX }];
  const { model, start, status } = await hosted(host, ({ text, toolResults }) =>
    text.includes('This is iteration')
      ? (main[toolResults.length] ?? { say: 'Fixed.' })
      : { say: 'Helped.', usage: { fresh: 70_000, cached: 0, output: 7 } },
  );
  const run = await start();

  expect(run.code, run.text).toBe(0);
  expect(model.tokens).toBeGreaterThan(70_000);
  expect((await status()).usage.tokens).toBe(model.tokens);
});

describe.each([claude, codex])('$title', (host) => {
  test('counts the tokens of compaction', async () => {
    const { model, start, status } = await hosted(host, [
      { shell: 'echo first' },
      { shell: FIX, usage: { fresh: 5000, cached: 985_000, output: 50 } },
      { say: '<summary>The fare is fixed.</summary>' },
      { say: 'Fixed.' },
    ]);
    const run = await start();

    expect(run.code, run.text).toBe(0);
    expect(model.calls).toHaveLength(4);
    expect(model.calls[3]?.text).toContain('The fare is fixed.');
    expect((await status()).usage.tokens).toBe(model.tokens);
  });

  test('is cut short by a token cap, in a turn that would never end', async () => {
    const { start, status } = await hosted(host, [{ shell: 'echo 1' }, { shell: 'echo 2' }, { shell: 'sleep 600' }]);
    const run = await start('--tokens', '2990', '--scope', 'src/**');

    expect(run.code, run.text).toBe(4);
    expect(run.text).toContain('at least 3,000');
    expect(await status()).toMatchObject({ reason: 'budget', usage: { iterations: 1 } });
  });
});

// At list prices, each of these calls costs $0.30.
const DEAR = { model: 'claude-sonnet-4-5', usage: { fresh: 0, cached: 0, output: 20_000 } };

test('Claude Code is cut short by a dollar cap', async () => {
  const { model, start, status } = await hosted(claude, [{ shell: 'echo again', usage: DEAR.usage }]);
  const run = await start('--usd', '0.5', '--model', DEAR.model);

  expect(run.code, run.text).toBe(4);
  expect(await status()).toMatchObject({ reason: 'budget', usage: { iterations: 1, usd: 0.6 } });
  expect(model.calls).toHaveLength(2);
});

test('Claude Code is charged the dollars of a turn that was cut short', async () => {
  const { start } = await hosted(claude, [{ shell: 'sleep 600', usage: DEAR.usage }]);
  const run = await start('--tokens', '20000', '--model', DEAR.model);

  expect(run.text).toContain('at least 20,000');
  expect(run.text).toContain('at least $0.30');
});

test('Codex is refused a dollar cap, before any call', async () => {
  const { model, start } = await hosted(codex, [{ say: 'Hello.' }]);
  const run = await start('--usd', '5');

  expect(run.code, run.text).toBe(2);
  expect(run.text).toContain('codex does not report usd');
  expect(model.calls).toEqual([]);
});
