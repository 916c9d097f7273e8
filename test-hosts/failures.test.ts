import { describe, expect, test } from 'vitest';
import { FIX, hosted } from './support/hosted.ts';
import { claude, codex } from './support/hosts.ts';

const RESET = Math.floor(Date.now() / 1000) + 7200;

const PLAN_LIMITS = [
  {
    host: claude,
    env: { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: 'dummy' },
    fields: { type: 'rate_limit_error', message: 'Limit reached.' },
    headers: {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-reset': `${RESET}`,
    },
  },
  {
    host: codex,
    env: {},
    fields: { type: 'usage_limit_reached', resets_at: RESET },
    headers: { 'x-codex-primary-used-percent': '100', 'x-codex-primary-reset-at': `${RESET}` },
  },
];

test.each(PLAN_LIMITS)("$host.title waits for its plan's limit to reset", async ({ host, env, fields, headers }) => {
  const { scratch, start, status } = await hosted(host, [{ error: { status: 429, fields, headers } }]);
  Object.assign(scratch.env, env);
  const run = await start('--no-wait');

  expect(run.code, run.text).toBe(3);
  expect(run.text).toContain(new Date(RESET * 1000).toISOString().slice(0, 19));
  expect(await status()).toMatchObject({ status: 'waiting', reason: 'until', usage: { iterations: 0 } });
});

describe.each([claude, codex])('$title', (host) => {
  test('is charged its tokens but no iteration when a rate limit ends its turn', async () => {
    const error = { status: 429, fields: { type: 'rate_limit_error', message: 'Slow down.' } };
    const { start, status } = await hosted(host, [{ shell: 'echo one call' }, { error }]);
    const run = await start('--no-wait');

    expect(run.code, run.text).toBe(3);
    expect(await status()).toMatchObject({ reason: 'until', usage: { iterations: 0, tokens: 1000 } });
  });

  test("halts on a bad key with the host's message, and resumes once it is good", async () => {
    const error = { status: 401, fields: { type: 'authentication_error', message: 'That key is revoked.' } };
    const { scratch, model, start, status } = await hosted(host, [{ error }]);
    const run = await start();

    expect(run.code, run.text).toBe(4);
    expect(run.text).toMatch(new RegExp(`${host.title}: .*(401|API key)`));
    expect(await status()).toMatchObject({ reason: 'agent_failed', usage: { iterations: 0 } });

    model.script = ({ toolResults }) => (toolResults.length > 0 ? { say: 'Fixed.' } : { shell: FIX });
    expect((await scratch.cli('resume')).code).toBe(0);
  });

  test('halts when the server is down', async () => {
    const { model, start, status } = await hosted(host, []);
    model.close();
    const run = await start();

    expect(run.text).toMatch(new RegExp(`${host.title}: .*connect`, 'i'));
    expect(await status()).toMatchObject({ reason: 'agent_failed', usage: { iterations: 0 } });
  });
});
