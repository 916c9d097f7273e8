import manifest from '../../../package.json';
import { HOOK_EVENTS } from '../hooks/events.ts';
import type { Files } from '../skills/formats.ts';
import { type Invocation, serverOf, shellLine } from './invocation.ts';

const { name, version, description, license } = manifest;

/** A tool may run the signed checks, which takes longer than hosts wait by default. */
export const TOOL_SECONDS = 3600;

export function jsonText(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The files that make plugin/ a plugin, for Claude Code and Codex alike. Codex passes over events that it lacks. */
export function pluginManifests(goalseal: Invocation): Files {
  const command = shellLine([...goalseal, 'hook', 'claude']);
  const hooks = HOOK_EVENTS.claude.map(({ event, matcher, timeoutSeconds }) => [
    event,
    [{ matcher, hooks: [{ type: 'command', command, timeout: timeoutSeconds }] }],
  ]);
  // Codex reads the last two: it starts a server with only the variables that are named.
  const server = {
    ...serverOf(goalseal),
    env_vars: ['GOALSEAL_HOME', 'GOALSEAL_GOAL', 'XDG_STATE_HOME'],
    tool_timeout_sec: TOOL_SECONDS,
  };
  return {
    '.claude-plugin/plugin.json': jsonText({ name, version, description, license, author: { name } }),
    'hooks/hooks.json': jsonText({ hooks: Object.fromEntries(hooks) }),
    '.mcp.json': jsonText({ mcpServers: { goalseal: server } }),
  };
}

/** For a folder that has the plugin in plugin/. */
export const MARKETPLACE: Files = {
  '.claude-plugin/marketplace.json': jsonText({
    name,
    description,
    owner: { name },
    plugins: [{ name, description, source: './plugin' }],
  }),
};
