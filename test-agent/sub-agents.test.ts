import { expect, test } from 'vitest';
import { hasSandbox, scripted, toolsOf, use } from '../test/agents/scripted-model.ts';
import { survivors, until } from '../test/support/waiting.ts';
import type { Call } from '../test-hosts/model/server.ts';
import type { Reply } from '../test-hosts/model/wire.ts';

type Play = Reply | (() => Promise<Reply>);
const NEVER = () => new Promise<Reply>(() => {});
const spawn = (write?: string[], model?: string) => use('spawn_agent', { task: 'Look into it.', write, model });
const nameOf = ({ text }: Call) => text.match(/You are (agent-\d)/)?.[1] ?? 'lead';

/** One script for each agent, its last reply repeating. An agent without one never gets an answer. */
async function crew(scripts: Record<string, Play[]>, files = {}) {
  const callsOf = (name: string) => rig.server.calls.filter((call) => nameOf(call) === name);
  const rig = await scripted((call) => {
    const script = scripts[nameOf(call)] ?? [NEVER];
    const play = script[Math.min(callsOf(nameOf(call)).length, script.length) - 1] as Play;
    return typeof play === 'function' ? play() : play;
  }, files);
  return { ...rig, callsOf, lastOf: (name: string) => callsOf(name).at(-1) as Call };
}

test("a sub-agent has its own context and model, reads its mail, spends the lead's budget and returns a summary", async () => {
  const { server, callsOf, lastOf, takeTurn } = await crew({
    lead: [
      spawn(undefined, 'claude-haiku-4-5'),
      use('tell_agent', { agent: 'agent-1', message: 'Mind the cents.' }),
      { say: 'Done.' },
    ],
    'agent-1': [
      () => until(() => callsOf('lead').length >= 3).then(() => use('read', { path: '.' })),
      { say: `${'So. '.repeat(900)}Found it.` },
    ],
  });
  const { spend } = await takeTurn(
    {},
    { briefing: 'Only for the lead.\n<goal-constraints>\nNo new packages.\n</goal-constraints>' },
  );

  const { body, text } = lastOf('agent-1');
  expect(body.model).toBe('claude-haiku-4-5');
  expect(['Mind the cents.', 'No new packages.', 'Only for the lead.'].map((part) => text.includes(part))).toEqual([
    true,
    true,
    false,
  ]);
  expect(toolsOf(lastOf('agent-1'))).toEqual([
    'read',
    'search',
    'memory',
    'index',
    'restore_tool_result',
    'tell_agent',
  ]);
  expect(lastOf('lead').text).toMatch(/agent-1 has finished.*restore_tool_result with id.*Found it\./);
  expect(spend).toEqual({ tokens: server.tokens, microUsd: callsOf('lead').length * 1305 + 2 * 435 });
});

test('at most six work at once, three of them writing, each in paths of its own', async () => {
  const orders = [['a'], ['a/deep'], ['.'], ['../out'], ['goals'], ['b'], ['c/**'], ['d'], [], [], [], []];
  const meddling = [use('write', { path: 'a/x', text: '' }), use('undo'), use('report', { json: '{}' })];
  const { lastOf, takeTurn } = await crew({ lead: [...orders.map((write) => spawn(write)), ...meddling] });
  expect((await takeTurn()).ending).toEqual({ kind: 'finished' });
  expect(lastOf('lead').toolResults.map((text) => text.split(' ', 3).join(' '))).toEqual([
    'Started agent-1.',
    ...['Another sub-agent is', 'Another sub-agent is', 'You may not', 'You may not'],
    ...['Started agent-2.', 'Started agent-3.', '3 sub-agents are'],
    ...['Started agent-4.', 'Started agent-5.', 'Started agent-6.', '6 sub-agents are'],
    ...['You may not', 'Sub-agents are writing.'],
  ]);
});

test.skipIf(!hasSandbox)('a writer is held to its paths, in its edits and in its shell', async () => {
  const work = [use('write', { path: 'b/x', text: '' }), use('shell', { command: 'touch a/y b/y' }), { say: 'Done.' }];
  const { scratch, takeTurn } = await crew(
    { lead: [spawn(['a']), { say: 'Done.' }], 'agent-1': work },
    { 'a/z': '', 'b/z': '' },
  );
  await takeTurn({ bypass: false });
  expect(['a/y', 'b/x', 'b/y'].map((path) => scratch.has(path))).toEqual([true, false, false]);
});

test.skipIf(!hasSandbox)('a stop ends the sub-agents and their commands', async () => {
  const busy = use('shell', { command: 'sleep 600 & echo $! $$ > a/pids; touch a/held; wait' });
  const { scratch, takeTurn } = await crew(
    { lead: [spawn(['a']), { say: 'Waiting.' }], 'agent-1': [busy] },
    { 'a/z': '' },
  );
  const stop = new AbortController();
  const turn = takeTurn({ bypass: false }, { signal: stop.signal });
  await until(() => scratch.has('a/held'));
  scratch.write({ '../pids': scratch.read('a/pids').replace(' ', '\n') });
  expect(survivors(scratch)).toHaveLength(2);
  stop.abort();
  expect([(await turn).ending, survivors(scratch)]).toEqual([{ kind: 'cut' }, []]);
});

test('the lead hears of a sub-agent that failed, and carries on', async () => {
  const error = { status: 404, fields: { type: 'not_found_error', message: 'model: none' } };
  const { lastOf, takeTurn } = await crew({
    lead: [spawn(undefined, 'none'), { say: 'Done.' }],
    'agent-1': [{ error }],
  });
  expect((await takeTurn()).ending).toEqual({ kind: 'finished' });
  expect(lastOf('lead').text).toContain('agent-1 did not finish: anthropic/none: model: none (HTTP 404)');
});

test.skipIf(!hasSandbox)('a path that becomes a link carries no right to where it leads', async () => {
  const link = use('shell', { command: 'ln -s ../elsewhere a; ln -s "$GOALSEAL_HOME/snapshots" .git' });
  const linked = () => until(() => callsOf('lead').length >= 3).then(() => use('write', { path: 'a/x', text: '' }));
  const { scratch, callsOf, lastOf, takeTurn } = await crew(
    {
      lead: [spawn(['a']), link, use('shell', { command: 'echo .git/*' }), { say: 'Done.' }],
      'agent-1': [linked, use('shell', { command: 'touch a/y' }), { say: 'Done.' }],
    },
    { '../elsewhere/z': '' },
  );
  await takeTurn({ bypass: false });
  expect(['a/z', 'a/x', 'a/y'].map((path) => scratch.has(path))).toEqual([true, false, false]);
  expect(lastOf('lead').toolResults[2]).toBe('.git/*\n[exit code 0]');
});
