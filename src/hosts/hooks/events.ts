import type { Moment } from '../../operations/session/visit.ts';

export const HOOK_HOSTS = ['claude', 'codex', 'gemini', 'copilot', 'cursor', 'pi'] as const;
export type HookHost = (typeof HOOK_HOSTS)[number];

export interface HookEvent {
  /** The host's name for it. */
  event: string;
  /** What it means to goalseal. */
  moment: Moment['type'];
  /** Left out where every occurrence is wanted. */
  matcher?: string;
  timeoutSeconds: number;
}

const QUICK = 30;
/** A stop runs the signed checks, and a typed `sign` takes their baseline. */
const CHECKING = 3600;

function on(event: string, moment: Moment['type'], matcher?: string): HookEvent {
  const timeoutSeconds = moment === 'stop' || moment === 'command' ? CHECKING : QUICK;
  return { event, moment, timeoutSeconds, ...(matcher && { matcher }) };
}

/**
 * The events that call `goalseal hook HOST`, with the host's payload on stdin. Copilot CLI's payloads do not name
 * their event, so it calls `goalseal hook copilot EVENT`. `goalseal hook claude` knows Codex's payloads too, which
 * lets one plugin serve both.
 */
export const HOOK_EVENTS: Record<HookHost, HookEvent[]> = {
  claude: [
    on('SessionStart', 'start'),
    on('UserPromptSubmit', 'prompt'),
    on('UserPromptExpansion', 'command'),
    on('PreToolUse', 'before_tool'),
    on('PostToolUse', 'after_tool'),
    on('PostToolUseFailure', 'after_tool'),
    on('Stop', 'stop'),
  ],
  codex: [
    on('SessionStart', 'start'),
    on('UserPromptSubmit', 'prompt'),
    on('PreToolUse', 'before_tool'),
    on('PostToolUse', 'after_tool'),
    on('Stop', 'stop'),
  ],
  gemini: [
    on('SessionStart', 'start'),
    on('BeforeAgent', 'prompt'),
    on('BeforeTool', 'before_tool', '.*'),
    on('AfterTool', 'after_tool', '.*'),
    on('AfterAgent', 'stop'),
  ],
  copilot: [
    on('sessionStart', 'start'),
    on('userPromptSubmitted', 'prompt'),
    on('preToolUse', 'before_tool'),
    on('postToolUse', 'after_tool'),
    on('postToolUseFailure', 'after_tool'),
    on('preCompact', 'compacted'),
    on('agentStop', 'stop'),
  ],
  cursor: [
    on('sessionStart', 'start'),
    on('beforeSubmitPrompt', 'prompt'),
    on('preToolUse', 'before_tool'),
    on('postToolUse', 'after_tool'),
    on('postToolUseFailure', 'after_tool'),
    on('preCompact', 'compacted'),
    on('afterAgentResponse', 'said'),
    on('stop', 'stop'),
  ],
  pi: [
    on('session_start', 'start'),
    on('session_compact', 'start'),
    on('before_agent_start', 'prompt'),
    on('command', 'command'),
    on('tool_call', 'before_tool'),
    on('tool_result', 'after_tool'),
    on('agent_before_settle', 'stop'),
  ],
};

/**
 * The typed commands that the hooks answer themselves, as `/goalseal:NAME`, `/goalseal-NAME` or `/NAME`, or with `$`.
 * A host needs only to know the name. Where it expands a command before any hook sees it, as Gemini CLI does, the
 * expansion must be just `/goalseal:NAME ARGUMENTS`. In Claude Code, set `disable-model-invocation`.
 */
export const TYPED_COMMANDS = ['goal', 'set-goal'] as const;

/** What pi's extension sends to `goalseal hook pi`. */
export type PiPayload = {
  session_id: string;
  cwd: string;
  /** Uncached input plus output tokens of the whole session so far, compaction included. */
  tokens?: number;
  /** Whether a person is there: `ctx.hasUI`. */
  attended?: boolean;
  /** The `code` of a reply's `confirm`, once the person has agreed to it. Send the same payload again with this. */
  confirmed?: string;
} & (
  | { event: 'session_start' | 'session_compact' }
  | { event: 'before_agent_start'; prompt: string }
  | { event: 'command'; name: (typeof TYPED_COMMANDS)[number]; args: string }
  | { event: 'tool_call'; tool: string; input: unknown; call_id: string }
  | { event: 'tool_result'; tool: string; input: unknown; call_id: string; is_error: boolean }
  /** Any `outcome` but `completed` lets go. `said` is the agent's last message. */
  | { event: 'agent_before_settle'; outcome: string; said: string }
  /** pi has no MCP client, so its extension lists and calls goalseal's tools by this way too. */
  | { event: 'list_tools' }
  | { event: 'call_tool'; tool: string; input: unknown }
);

/** What `goalseal hook pi` prints. With nothing to say, it prints `{}`. */
export interface PiReply {
  /** For the model. After a command, it starts a turn. */
  context?: string;
  /** For the person. */
  message?: string;
  /** Block the tool call, for this reason. */
  deny?: string;
  /** Do not settle: go on, with this message. */
  continue?: string;
  /** Show this in a confirm dialog. */
  confirm?: { message: string; code: string };
  /** The footer. Empty clears it, and absent leaves it. */
  status?: string;
  tools?: { name: string; description: string; inputSchema: object }[];
  result?: { text: string; is_error: boolean };
}
