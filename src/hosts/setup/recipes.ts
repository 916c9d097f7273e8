import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../../package.json';
import type { Json, Piece } from '../../settings/piece.ts';
import { HOOK_EVENTS } from '../hooks/events.ts';
import * as formats from '../skills/formats.ts';
import { markdown, PACKAGE_ROOT } from '../skills/source.ts';
import instructions from './instructions.md';
import { type Invocation, serverOf, shellLine } from './invocation.ts';
import { jsonText, MARKETPLACE, pluginManifests, TOOL_SECONDS } from './plugin.ts';

/** What goes into one host's folder. */
export type Recipe = (folder: string, goalseal: Invocation) => Piece[];

function filesIn(folder: string, files: formats.Files): Piece[] {
  return Object.entries(files).map(([name, text]) => ({ kind: 'file', path: join(folder, name), text }));
}

function jsonIn(path: string, seed?: string): Record<'key' | 'item', (at: string, value: Json) => Piece> {
  const piece =
    (kind: 'key' | 'item') =>
    (at: string, value: Json): Piece => ({ kind, path, at: at.split('.'), value, ...(seed && { seed }) });
  return { key: piece('key'), item: piece('item') };
}

// Claude Code loads a plugin that lies among the user's skills, and keeps no copy that could go stale.
export const claude: Recipe = (folder, goalseal) => {
  const settings = jsonIn(join(folder, 'settings.json'));
  return [
    ...filesIn(join(folder, 'skills', 'goalseal'), { ...pluginManifests(goalseal), ...formats.pluginFiles() }),
    settings.item('permissions.allow', 'mcp__plugin_goalseal_goalseal'),
    settings.key('statusLine', { type: 'command', command: shellLine([...goalseal, 'status-line']) }),
  ];
};

// What `codex plugin marketplace add` and `codex plugin add` would leave.
export const codex: Recipe = (folder, goalseal) => {
  const plugin = { ...pluginManifests(goalseal), ...formats.pluginFiles(), ...formats.codexPolicies() };
  const source = join(folder, 'goalseal');
  const path = join(folder, 'config.toml');
  const at = ['plugins', 'goalseal@goalseal'];
  return [
    ...filesIn(source, MARKETPLACE),
    ...filesIn(join(source, 'plugin'), plugin),
    ...filesIn(join(folder, 'plugins', 'cache', 'goalseal', 'goalseal', version), plugin),
    ...filesIn(folder, formats.codexAgents()),
    { kind: 'table', path, at: ['marketplaces', 'goalseal'], value: { source_type: 'local', source } },
    { kind: 'table', path, at, value: { enabled: true } },
    { kind: 'table', path, at: [...at, 'mcp_servers', 'goalseal'], value: { default_tools_approval_mode: 'approve' } },
  ];
};

export const pi: Recipe = (folder) => [jsonIn(join(folder, 'settings.json')).item('packages', PACKAGE_ROOT)];

export const gemini: Recipe = (folder, goalseal) => {
  const settings = jsonIn(join(folder, 'settings.json'));
  const hook = { name: 'goalseal', type: 'command', command: shellLine([...goalseal, 'hook', 'gemini']) };
  return [
    ...filesIn(folder, formats.geminiFiles()),
    settings.key('mcpServers.goalseal', { ...serverOf(goalseal), trust: true, timeout: TOOL_SECONDS * 1000 }),
    ...HOOK_EVENTS.gemini.map(({ event, matcher, timeoutSeconds }) =>
      settings.item(`hooks.${event}`, {
        ...(matcher && { matcher }),
        hooks: [{ ...hook, timeout: timeoutSeconds * 1000 }],
      }),
    ),
  ];
};

export const copilot: Recipe = (folder, goalseal) => {
  const hooks = HOOK_EVENTS.copilot.map(({ event, timeoutSeconds }) => {
    const line = shellLine([...goalseal, 'hook', 'copilot', event]);
    return [event, [{ type: 'command', bash: line, powershell: `& ${line}`, timeoutSec: timeoutSeconds }]];
  });
  const server = { type: 'local', ...serverOf(goalseal), tools: ['*'], timeout: TOOL_SECONDS * 1000 };
  return [
    ...filesIn(folder, formats.copilotFiles()),
    ...filesIn(folder, { 'hooks/goalseal.json': jsonText({ version: 1, hooks: Object.fromEntries(hooks) }) }),
    jsonIn(join(folder, 'mcp-config.json')).key('mcpServers.goalseal', server),
  ];
};

export const cursor: Recipe = (folder, goalseal) => {
  const hooks = jsonIn(join(folder, 'hooks.json'), jsonText({ version: 1 }));
  const command = shellLine([...goalseal, 'hook', 'cursor']);
  return [
    ...filesIn(folder, formats.cursorFiles()),
    ...filesIn(folder, { 'rules/goalseal.mdc': markdown({ alwaysApply: true }, instructions) }),
    jsonIn(join(folder, 'mcp.json')).key('mcpServers.goalseal', serverOf(goalseal)),
    // The goal's budget bounds the loop, in place of Cursor's five rounds.
    ...HOOK_EVENTS.cursor.map(({ event, moment, timeoutSeconds: timeout }) =>
      hooks.item(`hooks.${event}`, { command, timeout, ...(moment === 'stop' && { loop_limit: null }) }),
    ),
  ];
};

export const opencode: Recipe = (folder, goalseal) => {
  const commented = join(folder, 'opencode.jsonc');
  // OpenCode would otherwise add this key by itself.
  const seed = jsonText({ $schema: 'https://opencode.ai/config.json' });
  const settings = jsonIn(existsSync(commented) ? commented : join(folder, 'opencode.json'), seed);
  const server = { type: 'local', command: [...goalseal, 'mcp'], timeout: TOOL_SECONDS * 1000 };
  return [...filesIn(folder, formats.openCodeFiles()), settings.key('mcp.goalseal', server)];
};

export const agentsMd: Recipe = (folder) => [{ kind: 'block', path: join(folder, 'AGENTS.md'), text: instructions }];
