import type { Definition } from './source.ts';

const OWN_TOOL = 'mcp__plugin_goalseal_goalseal__';

type ToolHost = 'gemini' | 'copilot' | 'opencode';

/** Claude Code's name for a tool, and the other hosts' names. Gemini CLI's sub-agents can't start others. */
const BUILT_IN: Record<string, Record<ToolHost, string | null>> = {
  Read: { gemini: 'read_file', copilot: 'read', opencode: 'read' },
  Grep: { gemini: 'grep_search', copilot: 'search', opencode: 'grep' },
  Glob: { gemini: 'glob', copilot: 'search', opencode: 'glob' },
  Edit: { gemini: 'replace', copilot: 'edit', opencode: 'edit' },
  Write: { gemini: 'write_file', copilot: 'edit', opencode: 'edit' },
  Bash: { gemini: 'run_shell_command', copilot: 'execute', opencode: 'bash' },
  WebSearch: { gemini: 'google_web_search', copilot: 'web', opencode: 'websearch' },
  WebFetch: { gemini: 'web_fetch', copilot: 'web', opencode: 'webfetch' },
  Agent: { gemini: null, copilot: 'agent', opencode: 'task' },
};

const OWN_PREFIX: Record<ToolHost, string> = { gemini: 'mcp_goalseal_', copilot: 'goalseal/', opencode: 'goalseal_' };

function namesOf({ fields }: Definition): string[] {
  return String(fields.tools).split(/, */);
}

export function toolsOf(agent: Definition, host: ToolHost): string[] {
  const names = namesOf(agent).flatMap((name) => {
    if (name.startsWith(OWN_TOOL)) return name.replace(OWN_TOOL, OWN_PREFIX[host]);
    if (!BUILT_IN[name]) throw new Error(`The agent ${agent.name} names the unknown tool ${name}.`);
    return BUILT_IN[name][host] ?? [];
  });
  return [...new Set(names)];
}

/** For hosts that take no list of tools, only a switch. */
export function isReadOnly(agent: Definition): boolean {
  return !namesOf(agent).some((name) => ['Edit', 'Write', 'Bash', 'Agent'].includes(name));
}
