import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readAgents } from '../src/hosts/skills/source.ts';
import type { Call } from './model/server.ts';
import { runIn, setUpIn } from './support/conversation.ts';
import { claude, codex } from './support/hosts.ts';
import { copilot, gemini, opencode, pi } from './support/more-hosts.ts';

const NOTE = { command: 'create', path: '/memories/note.md', file_text: 'From the host.' };

/** How each host is given a prompt with no blanket permission, and what it calls goalseal's command and tool. */
const HOSTS = [
  {
    ...claude,
    start: 'claude -p',
    command: '/goalseal:amend',
    tool: { name: 'mcp__plugin_goalseal_goalseal__memory' },
  },
  {
    ...codex,
    start: 'codex exec --enable=plugins --skip-git-repo-check --dangerously-bypass-hook-trust',
    command: '$goalseal:amend',
    tool: { name: 'memory', namespace: 'mcp__goalseal' },
  },
  { ...pi, start: 'pi -p', command: '/goalseal-amend', tool: { name: 'memory' } },
  { ...gemini, start: 'gemini -p', command: '/goalseal:amend', tool: { name: 'mcp_goalseal_memory' } },
  { ...copilot, start: 'copilot --allow-tool=goalseal -p', command: null, tool: { name: 'goalseal-memory' } },
  {
    ...opencode,
    start: 'opencode run --title=test --command',
    command: 'goalseal-amend',
    tool: { name: 'goalseal_memory' },
  },
];

test.each(HOSTS)('$title loads the tools, command, skills, agents and hooks that setup wrote', async (host) => {
  const { scratch, model } = await setUpIn(host, [{ tool: { ...host.tool, input: NOTE } }, { say: 'Noted.' }]);
  const typed = host.name === 'opencode' ? [host.command, 'zebra'] : [`${host.command ?? ''} zebra`];
  await runIn(scratch, [...host.start.split(' '), ...typed], { GEMINI_CLI_TRUST_WORKSPACE: 'true' });

  const first = model.calls[0]?.text;
  expect((await scratch.cli('memory', 'show')).text, model.toolResults.join()).toContain('From the host.');
  // Copilot CLI expands a command only in its terminal.
  if (host.command) expect(first).toMatch(/The user wants a goal changed/);
  expect(first).toMatch(/goalseal[:-]criteria/);
  expect(first, 'a command costs no context').not.toMatch(/goalseal[:-]demo/);
  if (host.name !== 'pi') expect(readAgents().filter(({ name }) => !first?.match(`goalseal[:-]${name}`))).toEqual([]);
  const { hosts } = await scratch.json('doctor');
  expect(hosts.find((other) => other.host === host.name)).toMatchObject({ setup: 'current', problems: [] });
});

test('the marketplace and its plugin pass validation, and install with the commands of both hosts', async () => {
  const root = fileURLToPath(new URL('..', import.meta.url));
  for (const host of [claude, codex]) {
    const { scratch } = await setUpIn(host, []);
    await scratch.cli('setup', '--remove', '--yes');
    const plugin =
      host === claude ? (['claude', 'plugin'] as const) : (['codex', '--enable=plugins', 'plugin'] as const);
    for (const folder of host === claude ? [root, `${root}plugin`] : [])
      await runIn(scratch, [...plugin, 'validate', '--strict', folder]);
    await runIn(scratch, [...plugin, 'marketplace', 'add', root]);
    await runIn(scratch, [...plugin, host === claude ? 'install' : 'add', 'goalseal@goalseal']);

    expect(await runIn(scratch, [...plugin, 'list'])).toMatch(/goalseal@goalseal.*enabled/s);
  }
});

const TASK = 'Orient the goal named fares.';
const ORIENTATION = { summary: 'Red.', claims: [{ text: 'The test fails.', cites: ['check:tests'] }] };

/** Each host's way to start a sub-agent, and the tools that it should then offer. */
const DELEGATING = [
  {
    ...HOSTS[0],
    delegate: {
      name: 'Agent',
      input: { subagent_type: 'goalseal:orienter', description: 'Orient', prompt: TASK, run_in_background: false },
    },
    tools: [
      'DeferredToolPlaceholder',
      'Read',
      'mcp__plugin_goalseal_goalseal__advance_goal',
      'mcp__plugin_goalseal_goalseal__restore_tool_result',
    ],
  },
  {
    ...HOSTS[3],
    start: 'gemini --approval-mode=yolo -p',
    delegate: { name: 'invoke_agent', input: { agent_name: 'goalseal-orienter', prompt: TASK } },
    tools: ['complete_task', 'mcp_goalseal_advance_goal', 'mcp_goalseal_restore_tool_result', 'read_file'],
  },
  {
    ...HOSTS[5],
    start: 'opencode run --title=test',
    delegate: { name: 'task', input: { subagent_type: 'goalseal-orienter', description: 'Orient', prompt: TASK } },
    tools: ['goalseal_advance_goal', 'goalseal_restore_tool_result', 'read'],
  },
];

test.each(DELEGATING)('a sub-agent in $title has only its own tools, and submits its phase', async (host) => {
  const isSubagent = ({ text }: Call) => text.includes('Propose no action.');
  const advance = {
    name: host.tools.find((name) => name.endsWith('advance_goal')),
    input: { phase: 'orient', document: ORIENTATION },
  };
  const { scratch, model } = await setUpIn(host, (call) => {
    if (call.toolResults.length === 0) return { tool: isSubagent(call) ? advance : host.delegate };
    return call.text.includes('"complete_task"')
      ? { tool: { name: 'complete_task', input: { result: 'Done.' } } }
      : { say: 'Done.' };
  });
  await scratch.sign({ criteria: [{ id: 'tests', run: 'npm test' }] }, 'fares');
  await runIn(scratch, [...host.start.split(' '), 'Delegate.'], { GEMINI_CLI_TRUST_WORKSPACE: 'true' });

  const [first, second] = model.calls.filter(isSubagent);
  const offered = first?.body.tools.flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool);
  expect(offered?.map(({ name }) => name).sort(), model.toolResults.join()).toEqual(host.tools);
  expect(second?.toolResults.join()).toContain('Recorded orient.');
});
