import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGoalNote, renderGoalNote } from '../src/goal/session/goal-note.ts';
import { HOOK_EVENTS, HOOK_HOSTS, type HookHost } from '../src/hosts/hooks/events.ts';
import { lastFired } from '../src/hosts/hooks/fired.ts';
import { ConversationFiles } from '../src/ledger/conversations.ts';
import { answerProject, begun, hook, statusOf } from '../test/session/support.ts';

type Fields = [event: string, fields: object];

interface Dialect {
  conversation: object;
  typed(args: string): Fields;
  before(command: string): Fields;
  after(command: string, code: number): Fields;
  stop: Fields;
  /** Where a denial and a continuation are in a reply. */
  denial: object;
  continuation: object;
}

const said = expect.stringContaining('[goalseal]');
const typed =
  (event: string) =>
  (args: string): Fields => [event, { prompt: `/goalseal:goal ${args}` }];

const DIALECTS: Record<Exclude<HookHost, 'claude'>, Dialect> = {
  codex: {
    conversation: { session_id: 'one', turn_id: 'turn' },
    typed: typed('UserPromptSubmit'),
    before: (command) => ['PreToolUse', { tool_name: 'Bash', tool_input: { command } }],
    after: (command) => ['PostToolUse', { tool_name: 'Bash', tool_input: { command }, tool_response: '' }],
    stop: ['Stop', {}],
    denial: {
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: said },
    },
    continuation: { decision: 'block', reason: said },
  },
  gemini: {
    conversation: { session_id: 'one' },
    typed: typed('BeforeAgent'),
    before: (command) => ['BeforeTool', { tool_name: 'run_shell_command', tool_input: { command } }],
    after: (command, code) => [
      'AfterTool',
      {
        tool_name: 'run_shell_command',
        tool_input: { command },
        tool_response: { llmContent: `Output: x${code ? `\nExit Code: ${code}` : ''}` },
      },
    ],
    stop: ['AfterAgent', {}],
    denial: { decision: 'deny', reason: said },
    continuation: { decision: 'block', reason: said },
  },
  copilot: {
    conversation: { sessionId: 'one' },
    typed: typed('userPromptSubmitted'),
    before: (command) => ['preToolUse', { toolName: 'bash', toolArgs: JSON.stringify({ command }) }],
    after: (command, code) => [
      'postToolUse',
      {
        toolName: 'bash',
        toolArgs: { command },
        toolResult: { resultType: 'success', textResultForLlm: `x\n<shellId: 0 completed with exit code ${code}>` },
      },
    ],
    stop: ['agentStop', {}],
    denial: { permissionDecision: 'deny', permissionDecisionReason: said },
    continuation: { decision: 'block', reason: said },
  },
  cursor: {
    conversation: { conversation_id: 'one', cursor_version: '3.7' },
    typed: typed('beforeSubmitPrompt'),
    before: (command) => ['preToolUse', { tool_name: 'Shell', tool_input: { command } }],
    after: (command, exitCode) => [
      'postToolUse',
      { tool_name: 'Shell', tool_input: { command }, tool_output: JSON.stringify({ exitCode }) },
    ],
    stop: ['stop', { status: 'completed' }],
    denial: { permission: 'deny', agent_message: said, user_message: said },
    continuation: { followup_message: said },
  },
  pi: {
    conversation: { session_id: 'one' },
    typed: (args) => ['command', { name: 'goal', args }],
    before: (command) => ['tool_call', { tool: 'bash', input: { command } }],
    after: (command, code) => ['tool_result', { tool: 'bash', input: { command }, is_error: code !== 0 }],
    stop: ['agent_before_settle', { outcome: 'completed' }],
    denial: { deny: said, status: expect.stringContaining('running · 0/1 met') },
    continuation: { continue: said, status: expect.any(String) },
  },
};

test.each(Object.entries(DIALECTS))(
  "%s's payloads set a goal, guard it, record results and pause it",
  async (name, dialect) => {
    const [scratch, host] = [answerProject(), name as HookHost];
    const home = scratch.env.GOALSEAL_HOME as string;
    const send = ([event, fields]: Fields) => {
      const naming = { pi: { event }, copilot: {} }[name] ?? { hook_event_name: event };
      return hook(
        scratch,
        host,
        { ...dialect.conversation, ...naming, ...fields },
        host === 'copilot' ? event : undefined,
      );
    };

    await send(dialect.typed('Make the answer 42'));
    expect(await send(dialect.before('goalseal sign --yes'))).toEqual(dialect.denial);
    for (const code of [1, 0]) await send(dialect.after('sh check.sh', code));
    const outcomes = ConversationFiles.of(home, 'one')
      ?.results()
      .map(({ ok }) => ok);
    expect(outcomes).toEqual(host === 'codex' ? [null, null] : [false, true]);
    expect(await send(dialect.stop)).toEqual(dialect.continuation);

    await send(dialect.typed('pause'));
    expect(JSON.stringify(await send(dialect.stop))).not.toContain('[goalseal]');
    expect((await statusOf(scratch)).status).toBe('paused');
    expect(lastFired(home, host).filter(({ at }) => at !== null)).toHaveLength(4);
  },
);

test('the built hook reaches every part that it loads lazily', async () => {
  const scratch = answerProject();
  const send = async (hook_event_name: string, fields: object) =>
    (
      await scratch.launch(['hook', 'claude'], {
        input: JSON.stringify({ session_id: 'one', hook_event_name, ...fields }),
      }).ended
    ).text;
  const shell = (command: string) => ({ tool_name: 'Bash', tool_input: { command } });

  expect(await send('UserPromptExpansion', { command_name: 'goalseal:goal', command_args: 'Make it so' })).toContain(
    'running',
  );
  expect(await send('PreToolUse', shell('touch a'))).toBe('{}\n');
  expect(await send('Stop', {})).toContain('Keep going');
  expect(await send('PreToolUse', shell('git push'))).toContain('is held');
  expect((await scratch.launch(['status-line'], { input: '{"session_id":"one"}' }).ended).text).toContain(
    'waiting (approval)',
  );
});

test('an API error lets go, and an abort halts the goal', async () => {
  const { scratch } = await begun();
  const settle = (outcome: string) => hook(scratch, 'pi', { session_id: 'one', event: 'agent_before_settle', outcome });
  expect((await settle('error')).continue).toBeUndefined();
  expect((await statusOf(scratch)).status).toBe('ready');
  expect((await settle('aborted')).continue).toBeUndefined();
  expect((await statusOf(scratch)).reason).toBe('interrupted');
});

test('with no goal, no payload makes a hook say or store anything', async () => {
  const scratch = answerProject();
  const keys =
    'session_id sessionId conversation_id cwd tool_name tool_input toolArgs tool_response workspace_roots'.split(' ');
  const events = HOOK_HOSTS.flatMap((host) =>
    HOOK_EVENTS[host].flatMap(({ event, moment }) => (moment === 'command' ? [] : { host, event })),
  );
  const payloads = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }));
  const property = fc.asyncProperty(fc.constantFrom(...events), payloads, async ({ host, event }, payload) => {
    expect(['{}', '{"continue":true}', '{"status":""}']).toContain(
      JSON.stringify(await hook(scratch, host, payload, event)),
    );
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
  expect(readdirSync(scratch.env.GOALSEAL_HOME as string)).toEqual(['hooks']);

  expect(await scratch.launch(['hook', 'claude'], { input: 'not JSON' }).ended).toMatchObject({
    code: 0,
    text: '{}\n',
  });
  expect((await scratch.cli('hook', 'vim')).code, 'exit 2 would block the host').toBe(1);
});

test('a goal note reads back as it was written, whatever its line endings', () => {
  const words = fc.stringMatching(/^[a-z]{1,8}( [a-z`*()é]{1,8}){0,4}$/);
  const outline = fc.record({
    objective: words,
    criteria: fc.array(fc.oneof(fc.record({ text: words }), fc.record({ text: words, run: words }))),
    constraints: fc.array(words),
    tokens: fc.integer({ min: 1 }),
  });
  const property = fc.property(outline, fc.constantFrom('\n', '\r\n'), (written, newline) => {
    expect(parseGoalNote(`\uFEFF${renderGoalNote('name', written).replaceAll('\n', newline)}`)).toEqual(written);
  });
  fc.assert(property, { seed: 6 });
  expect(parseGoalNote('# Fast\n\n## Success criteria:\n1. [ ] Under a\n   second\n## Budget\n50k')).toEqual({
    objective: 'Fast',
    criteria: [{ text: 'Under a second' }],
    constraints: [],
    tokens: 50_000,
  });
});
