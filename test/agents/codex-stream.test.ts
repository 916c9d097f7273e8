import { appendFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Rollouts } from '../../src/agents/codex/rollouts.ts';
import { CodexStream } from '../../src/agents/codex/stream.ts';
import { project } from '../support/project.ts';
import { jsonLines, watcher } from './support.ts';

function read(...events: object[]) {
  const seen = watcher();
  const stream = new CodexStream(seen);
  stream.lines.add(Buffer.from(jsonLines(...events)));
  return { stream, seen };
}

const usage = { input_tokens: 950, cached_input_tokens: 850, output_tokens: 50, reasoning_output_tokens: 10 };

test('warnings and retries end nothing, and cached tokens are not added twice', () => {
  const { stream, seen } = read(
    { type: 'item.completed', item: { type: 'error', message: 'Model metadata not found.' } },
    { type: 'error', message: 'Reconnecting... 1/5' },
    { type: 'item.started', item: { type: 'command_execution', command: "/bin/bash -c 'npm test'" } },
    { type: 'item.completed', item: { type: 'file_change', changes: [{ path: 'fare.js' }] } },
    { type: 'turn.completed', usage },
  );
  expect(stream).toMatchObject({ ending: { kind: 'finished' }, tokens: 1000 });
  expect(seen.activity).toEqual(['Reconnecting... 1/5', "Run 'npm test'", 'Edit fare.js']);
});

test.each([
  ['exceeded retry limit, last status: 429 Too Many Requests', 'rate_limited'],
  ['You’ve hit your usage limit. Try again later.', 'rate_limited'],
  ['exceeded retry limit, last status: 500 Internal Server Error', 'failed'],
  ['unexpected status 401 Unauthorized, url: http://127.0.0.1:4290/v1/responses', 'failed'],
])('"%s" ends as %s', (message, kind) => {
  expect(read({ type: 'turn.failed', error: { message } }).stream.ending).toMatchObject({ kind, message });
});

function follow() {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2027, 0, 31, 23, 59) });
  onTestFinished(() => void vi.useRealTimers());
  const scratch = project();
  const seen = watcher();
  return { scratch, seen, rollouts: new Rollouts({ ...seen, env: { CODEX_HOME: scratch.root } }) };
}

const call = (session_id: string, response_id: string) =>
  jsonLines({ type: 'token_usage_record', payload: { session_id, response_id, usage } });

test("rollouts count each call of a session's agents once, across midnight and half-written lines", () => {
  const { scratch, seen, rollouts } = follow();
  const main = 'sessions/2027/01/31/rollout-ours.jsonl';
  scratch.write({
    [main]: call('ours', 'a') + call('ours', 'b').slice(0, 30),
    'sessions/2027/01/31/rollout-theirs.jsonl': call('theirs', 'z'),
  });
  rollouts.read('ours');

  vi.setSystemTime(new Date(2027, 1, 1, 0, 1));
  appendFileSync(scratch.path(main), call('ours', 'b').slice(30));
  scratch.write({ 'sessions/2027/02/01/rollout-fork.jsonl': call('ours', 'a') + call('ours', 'c') });
  rollouts.read('ours');
  rollouts.read('ours');

  expect(seen.tokens).toEqual([1000, 3000]);
});

test('rollouts give the reset of the window that is full', () => {
  const { scratch, rollouts } = follow();
  const rate_limits = { primary: { used_percent: 100, resets_at: 5 }, secondary: { used_percent: 40, resets_at: 9 } };
  scratch.write({
    'sessions/2027/01/31/rollout-ours.jsonl': jsonLines({ type: 'event_msg', payload: { rate_limits } }),
  });
  rollouts.read('ours');

  expect(rollouts.resetsAt).toBe(5000);
});
