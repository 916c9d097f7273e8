import { describe, expect, test } from 'vitest';
import { KEY, MODELS, scripted, use } from '../test/agents/scripted-model.ts';
import { until } from '../test/support/waiting.ts';
import type { Reply } from '../test-hosts/model/wire.ts';
import { itemsOf } from './requests.ts';

type Refused = NonNullable<Reply['error']>;
const NOW = { 'retry-after': '0' };

/** Each provider's own header and errors, and the list price of 100 + 850 cached + 50 tokens. */
const PROVIDERS: Record<
  keyof typeof MODELS,
  { header: string; microUsd: number | null } & Record<'badKey' | 'limited' | 'tooLong', Refused>
> = {
  anthropic: {
    header: 'x-api-key',
    microUsd: 100 * 3 + 850 * 0.3 + 50 * 15,
    badKey: { status: 401, fields: { type: 'authentication_error', message: `invalid x-api-key ${KEY}` } },
    limited: {
      status: 429,
      fields: { type: 'rate_limit_error', message: 'Slow down' },
      headers: { 'retry-after': '600' },
    },
    tooLong: {
      status: 400,
      fields: { type: 'invalid_request_error', message: 'prompt is too long: 201000 tokens > 200000 maximum' },
    },
  },
  openai: {
    header: 'authorization',
    microUsd: 100 * 1.25 + 850 * 0.125 + 50 * 10,
    badKey: {
      status: 401,
      fields: { type: 'invalid_request_error', code: 'invalid_api_key', message: `Incorrect API key provided: ${KEY}` },
    },
    limited: {
      status: 429,
      fields: { type: 'tokens', code: 'rate_limit_exceeded', message: 'Slow down' },
      headers: { 'retry-after-ms': '600000' },
    },
    tooLong: {
      status: 400,
      fields: {
        type: 'invalid_request_error',
        code: 'context_length_exceeded',
        message: 'Your input exceeds the context window of this model.',
      },
    },
  },
  google: {
    header: 'x-goog-api-key',
    microUsd: 100 * 1.25 + 850 * 0.125 + 50 * 10,
    badKey: { status: 400, fields: { code: 400, status: 'INVALID_ARGUMENT', message: `API key not valid: ${KEY}` } },
    limited: {
      status: 429,
      fields: {
        code: 429,
        status: 'RESOURCE_EXHAUSTED',
        message: 'Slow down',
        details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '600s' }],
      },
    },
    tooLong: {
      status: 400,
      fields: {
        code: 400,
        status: 'INVALID_ARGUMENT',
        message: 'The input token count (1100000) exceeds the maximum number of tokens allowed (1048576).',
      },
    },
  },
  compatible: {
    header: 'authorization',
    microUsd: null,
    badKey: { status: 401, fields: { code: 401, type: 'authentication_error', message: `Invalid API Key ${KEY}` } },
    limited: { status: 429, fields: { code: 429, message: 'Slow down' }, headers: { 'retry-after': '600' } },
    tooLong: {
      status: 400,
      fields: {
        code: 400,
        type: 'exceed_context_size_error',
        message: 'the request exceeds the available context size',
      },
    },
  },
};

describe.each(Object.entries(PROVIDERS))('%s', (name, { header, microUsd, badKey, limited, tooLong }) => {
  const model = MODELS[name as keyof typeof MODELS];

  test('runs tools, meters each call, and only ever adds to the end of its prompt', async () => {
    const script = [use('read', { path: 'a.txt' }), use('plan', { step: 'one' }), use('absent'), { say: 'Finished.' }];
    const { server, takeTurn } = await scripted(script, { 'a.txt': 'héllo' });
    expect(await takeTurn({ model })).toEqual({
      ending: { kind: 'finished' },
      said: 'Finished.',
      spend: { tokens: 4000, microUsd: microUsd && 4 * microUsd },
    });
    expect(server.toolResults).toEqual([
      '1\théllo\n',
      expect.stringContaining('expected number'),
      expect.stringContaining('absent'),
    ]);
    expect(server.calls[0]?.headers[header]).toContain(KEY);

    const unmarked = (value: unknown) =>
      JSON.stringify(value, (key, inner) => (key === 'cache_control' ? undefined : inner));
    const prompts = server.calls.map((call) => {
      const { tools, system, systemInstruction } = call.body;
      return unmarked([tools, system ?? systemInstruction, ...itemsOf(call)]).slice(0, -1);
    });
    expect(prompts.slice(1).map((prompt, at) => prompt.startsWith(prompts[at] as string))).toEqual([true, true, true]);
  });

  test('fails at once on a bad key, and does not repeat it', async () => {
    const { server, takeTurn } = await scripted([{ error: badKey }]);
    const { ending, spend } = await takeTurn({ model });
    expect(ending).toEqual({
      kind: 'failed',
      message: expect.stringMatching(/key.* \[the API key\] \(HTTP 40[01]\)/i),
    });
    expect([server.calls.length, spend.tokens, spend.partial]).toEqual([1, 0, undefined]);
  });

  test('tries again after a short rate limit or an outage, and hands a long wait to the goal', async () => {
    const outage = {
      status: 503,
      fields: { code: 503, status: 'UNAVAILABLE', type: 'api_error', message: 'Later' },
      headers: NOW,
    };
    const { server, takeTurn } = await scripted([
      { error: { ...limited, headers: NOW } },
      { error: outage },
      use('plan'),
      { error: limited },
    ]);
    const began = Date.now();
    const { ending, spend } = await takeTurn({ model });
    expect(ending).toMatchObject({ kind: 'rate_limited', message: `${model}: Slow down (HTTP 429)` });
    expect((ending as { until: number }).until - 600_000).toSatisfy((at: number) => at >= began && at <= Date.now());
    expect([server.calls.length, spend.tokens]).toEqual([4, 1000]);
  });

  test('compacts when the provider says that the prompt is too long', async () => {
    const script = [use('read', { path: 'a.txt' }), { error: tooLong }, { say: 'Finished.' }];
    const { server, takeTurn } = await scripted(script, { 'a.txt': 'a long line\n'.repeat(900) });
    expect((await takeTurn({ model })).said).toBe('Finished.');
    expect(server.calls.map(({ text }) => text.includes('a long line'))).toEqual([false, true, false]);
  });

  test('does not act on an answer that broke off, and says that its cost is unknown', async () => {
    const script = [{ ...use('write', { path: 'a', text: '' }), breakOff: true }, { say: 'Finished.' }];
    const { scratch, takeTurn } = await scripted(script);
    expect(await takeTurn({ model })).toMatchObject({ said: 'Finished.', spend: { tokens: 1000, partial: true } });
    expect(scratch.has('a')).toBe(false);
  });

  test('is cut in the middle of a call', async () => {
    const { server, takeTurn } = await scripted(() => new Promise(() => {}));
    const stop = new AbortController();
    const turn = takeTurn({ model }, { signal: stop.signal });
    await until(() => server.calls.length);
    stop.abort();
    expect(await turn).toMatchObject({ ending: { kind: 'cut' }, spend: { partial: true } });
  });
});

test('Anthropic is told where to cache, and OpenAI neither to store nor to make arguments required', async () => {
  const { server, takeTurn } = await scripted([{ say: 'Hm.' }, use('plan'), { say: 'Finished.' }]);
  await takeTurn({ model: MODELS.openai });
  await takeTurn({ model: MODELS.anthropic });
  const [openai, , { system, messages }] = server.calls.map(({ body }) => body);
  expect([openai.store, typeof openai.prompt_cache_key, openai.tools[0].strict]).toEqual([false, 'string', false]);
  const ends = [system, messages[0].content, messages.at(-1).content].map((blocks) => blocks.at(-1).cache_control);
  expect(ends).toEqual(Array(3).fill({ type: 'ephemeral' }));
});

test('an empty OpenAI account is a failure, and no rate limit', async () => {
  const fields = { type: 'insufficient_quota', code: 'insufficient_quota', message: 'You exceeded your current quota' };
  const { server, takeTurn } = await scripted([{ error: { status: 429, fields } }]);
  expect([(await takeTurn({ model: MODELS.openai })).ending.kind, server.calls.length]).toEqual(['failed', 1]);
});

test('a server that reports no usage is not trusted with a cap', async () => {
  const { takeTurn } = await scripted([{ ...use('plan'), usage: { fresh: 0, cached: 0, output: 0 } }]);
  expect(await takeTurn({ model: MODELS.compatible })).toMatchObject({
    ending: { kind: 'failed', message: expect.stringContaining('reported no usage') },
    spend: { partial: true },
  });
});

test('the calls of one answer run in order, and their results together cannot flood the context', async () => {
  const read = { name: 'read', input: { path: 'a.txt' } };
  const script = [{ ...use('write', { path: 'a.txt', text: 'a line\n'.repeat(1500) }), also: Array(20).fill(read) }];
  const { server, takeTurn } = await scripted([...script, { say: 'Finished.' }]);
  await takeTurn();
  const [saved, ...pages] = server.toolResults;
  expect([saved, pages.length, pages.every((page) => page.endsWith('1500\ta line\n'))]).toEqual([
    'Saved a.txt.',
    20,
    true,
  ]);
  expect([pages[0], pages[19]].map((page) => page?.includes('restore_tool_result'))).toEqual([false, true]);
});

test('an answer that reached the limit on output does not end the turn', async () => {
  const { server, takeTurn } = await scripted([{ say: 'First I', stopReason: 'max_tokens' }, { say: 'Finished.' }]);
  expect([(await takeTurn()).said, server.calls[1]?.text.includes('was cut off')]).toEqual(['Finished.', true]);
});
