import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ClaudeStream } from '../../src/agents/claude/stream.ts';
import { CodexStream } from '../../src/agents/codex/stream.ts';
import { GeminiStream } from '../../src/agents/gemini/stream.ts';
import { OpenCodeStream } from '../../src/agents/opencode/stream.ts';
import { PiStream } from '../../src/agents/pi/stream.ts';
import { holds } from '../support/property.ts';

const tokens = { input: 1, output: 1, reasoning: 0, cache: { read: 0, write: 0 } };
const usage = { totalTokens: 2, cost: { total: 0 } };

/** Each host's events for a tool call, a last message and the end. */
const HOSTS = {
  claude: [
    ClaudeStream,
    (input, text) => [
      { type: 'assistant', message: { id: 'a', usage: {}, content: [{ name: 'Bash', input }, { text }] } },
      { type: 'result', subtype: 'success', is_error: false, modelUsage: {} },
    ],
  ],
  codex: [
    CodexStream,
    (input, text) => [
      { type: 'item.started', item: { type: 'command_execution', ...input } },
      { type: 'item.completed', item: { type: 'agent_message', text } },
      { type: 'turn.completed', usage: { input_tokens: 1, output_tokens: 1 } },
    ],
  ],
  gemini: [
    GeminiStream,
    (parameters, content) => [
      { type: 'tool_use', tool_name: 'shell', parameters },
      { type: 'message', role: 'assistant', content },
      { type: 'result', status: 'success' },
    ],
  ],
  opencode: [
    OpenCodeStream,
    (input, text) => [
      { type: 'tool_use', part: { tool: 'bash', state: { input } } },
      { type: 'text', part: { text } },
      { type: 'step_finish', part: { reason: 'stop', tokens, cost: 0 } },
    ],
  ],
  pi: [
    PiStream,
    (args, text) => [
      { type: 'tool_execution_start', toolName: 'bash', args },
      { type: 'message_end', message: { role: 'assistant', content: [{ text }], usage, stopReason: 'stop' } },
      { type: 'agent_settled' },
    ],
  ],
};

test.each(Object.keys(HOSTS))(
  '%s is read alike in any pieces, between other lines, and whatever a tool is given',
  (host) => {
    const [Stream, eventsOf] = HOSTS[host];
    const command = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 0 }));
    const [said, other] = [
      fc.string({ unit: 'grapheme', minLength: 1 }),
      fc.oneof(fc.json({ maxDepth: 1 }), fc.string()),
    ];
    const [newline, size] = [fc.constantFrom('\n', '\r\n'), fc.integer({ min: 1, max: 40 })];
    holds(
      fc.property(command, said, other, newline, size, (command, said, other, newline, size) => {
        const lines = eventsOf({ command }, said).flatMap((event) => [other, JSON.stringify(event)]);
        const bytes = Buffer.from(lines.join(newline));
        const stream = new Stream({ onActivity() {}, onSpend() {} });
        for (let at = 0; at < bytes.length; at += size) stream.lines.add(bytes.subarray(at, at + size));
        stream.lines.end();
        expect([stream.said, stream.ending]).toEqual([said, { kind: 'finished' }]);
      }),
      50,
    );
  },
);
