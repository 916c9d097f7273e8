import { expect, test } from 'vitest';
import { ChatLog } from '../../src/agents/gemini/chat-log.ts';
import { GeminiStream } from '../../src/agents/gemini/stream.ts';
import type { HostStream } from '../../src/agents/host.ts';
import { OpenCodeStream } from '../../src/agents/opencode/stream.ts';
import { PiStream } from '../../src/agents/pi/stream.ts';
import { project } from '../support/project.ts';
import { jsonLines, watcher } from './support.ts';

function fed<Stream extends HostStream>(stream: Stream, ...rows: object[]) {
  stream.lines.add(Buffer.from(jsonLines(...rows)));
  return stream;
}

const usage = (totalTokens: number, total: number) => ({ totalTokens, cost: { total } });
const piMessage = (rest: object) => ({
  type: 'message_end',
  message: { role: 'assistant', content: [], stopReason: 'stop', usage: usage(0, 0), ...rest },
});
const SETTLED = { type: 'agent_settled' };

test('pi has failed only if its last call did, and compaction is charged', () => {
  const limited = piMessage({ stopReason: 'error', errorMessage: '429: Slow down.' });
  expect(fed(new PiStream(watcher()), limited, SETTLED).ending?.kind).toBe('rate_limited');

  const compacted = { type: 'compaction_end', result: { usage: usage(30, 0.25) } };
  const retried = fed(new PiStream(watcher()), limited, compacted, piMessage({ usage: usage(12, 0.5) }), SETTLED);
  expect(retried.ending).toEqual({ kind: 'finished' });
  expect(retried.meter.spend()).toEqual({ tokens: 42, microUsd: 750_000 });
});

test("OpenCode's dollars are unknown once a call has no price, and a step that calls a tool ends nothing", () => {
  const tokens = { input: 1, output: 2, reasoning: 4, cache: { read: 8, write: 16 } };
  const step = (cost: number) => ({ type: 'step_finish', part: { reason: 'tool-calls', tokens, cost } });
  const stream = fed(new OpenCodeStream(watcher()), step(0.5), step(0), step(0.5));

  expect(stream.meter.spend()).toEqual({ tokens: 93, microUsd: null });
  expect(stream.ending).toBeNull();
});

test("Gemini CLI's last words are joined from their pieces, and a warning is no failure", () => {
  const say = (content: string) => ({ type: 'message', role: 'assistant', content });
  const tool = { type: 'tool_use', tool_name: 'read_file', parameters: {} };
  const rows = [say('Looking.'), tool, { type: 'error', message: 'Careful.' }, say('Do'), say('ne.')];
  const stream = fed(new GeminiStream(watcher()), ...rows, { type: 'result', status: 'success' });

  expect(stream).toMatchObject({ said: 'Done.', ending: { kind: 'finished' }, tokens: null });
});

test("Gemini CLI's calls are counted once each, from their own session's file", () => {
  const call = (id: string) => ({ id, tokens: { total: 10 } });
  const scratch = project({
    'tmp/a/chats/session-1-aaaaaaaa.jsonl': jsonLines(call('other')),
    'tmp/b/chats/session-1-bbbbbbbb.jsonl': jsonLines(call('one'), call('one'), call('two')),
  });
  const seen = watcher();
  const log = new ChatLog(scratch.root, 'bbbbbbbb-0000', seen);
  log.read();
  log.read();

  expect(seen.tokens).toEqual([10, 20]);
});
