import { expect, test } from 'vitest';
import { ClaudeStream } from '../../src/agents/claude/stream.ts';
import { jsonLines, watcher } from './support.ts';

function read(text: string) {
  const seen = watcher();
  const stream = new ClaudeStream(seen);
  for (const byte of Buffer.from(text)) stream.lines.add(Buffer.of(byte));
  return { stream, seen };
}

const usage = { input_tokens: 100, cache_read_input_tokens: 800, cache_creation_input_tokens: 50, output_tokens: 1 };
const assistant = (id: string, block: object) => ({ type: 'assistant', message: { id, usage, content: [block] } });
const result = (fields: object) => ({ type: 'result', subtype: 'success', is_error: true, modelUsage: {}, ...fields });

test('counts each call once, cached tokens included, and shows what the agent does', () => {
  const { stream, seen } = read(
    jsonLines(
      assistant('a', { type: 'text', text: 'Voilà.' }),
      assistant('a', { type: 'tool_use', name: 'Bash', input: { command: 'npm test' } }),
      { type: 'stream_event', api_message_id: 'a', event: { type: 'message_delta', usage: { output_tokens: 50 } } },
      assistant('b', { type: 'tool_use', name: 'Edit', input: { file_path: 'fare.js' } }),
    ),
  );
  expect(seen.tokens).toEqual([951, 1000, 1951]);
  expect(seen.activity).toEqual(['Voilà.', 'Bash npm test', 'Edit fare.js']);
  expect(stream).toMatchObject({ said: 'Voilà.', ending: null });
});

test('takes its totals from every model in the last result, which includes the earlier ones', () => {
  const model = { inputTokens: 1, outputTokens: 20, cacheReadInputTokens: 300, cacheCreationInputTokens: 4000 };
  const large = { ...model, costUSD: 0.1 };
  const small = { ...model, costUSD: 0.2 };
  const { stream } = read(jsonLines(result({ modelUsage: { large } }), result({ modelUsage: { large, small } })));
  expect(stream.totals).toEqual({ tokens: 8642, microUsd: 300_000 });
});

test.each([
  [{ is_error: false, result: 'API Error: 429, says the log' }, { kind: 'finished' }],
  [
    { api_error_status: 401, result: 'Bad key' },
    { kind: 'failed', message: 'Bad key' },
  ],
  [
    { subtype: 'error_during_execution', errors: ['No sandbox'] },
    { kind: 'failed', message: 'No sandbox' },
  ],
  [
    { api_error_status: 429, result: 'Slow' },
    { kind: 'rate_limited', message: 'Slow', until: null },
  ],
  [{ subtype: 'error_max_budget_usd' }, { kind: 'cut' }],
])('a result with %j ends as %j', (fields, ending) => {
  expect(read(jsonLines(result(fields))).stream.ending).toEqual(ending);
});

test('takes a reset time only from a limit that was hit', () => {
  const limit = (status: string, resetsAt: number) => ({
    type: 'rate_limit_event',
    rate_limit_info: { status, resetsAt },
  });
  const { stream } = read(jsonLines(limit('rejected', 5), limit('allowed', 9), result({ api_error_status: 429 })));
  expect(stream.ending).toMatchObject({ until: 5000 });
});

test('passes over lines that it does not know', () => {
  const { stream } = read(
    `a warning\nnull\n{"type":"assistant"}\n${jsonLines({ type: 'new' }, result({ is_error: false }))}`,
  );
  expect(stream.ending).toEqual({ kind: 'finished' });
});
