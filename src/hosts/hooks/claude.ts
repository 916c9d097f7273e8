import { typedCommand } from '../../goal/session/control.ts';
import type { Moment, Reply, Visit } from '../../operations/session/visit.ts';
import { fields, type Payload, promptOf, startOf, type Translation, text, toolCallOf } from './translation.ts';

/** Claude Code's shape for a payload, which Codex and Gemini CLI share. */
export function visitOf(host: string, { session_id, cwd, transcript_path }: Payload): Visit {
  return { host, id: text(session_id), cwd: text(cwd), transcript: text(transcript_path) || undefined };
}

/** Their shape for a reply, too, but for denying a tool. */
export function replyOf({ context, message, consumed, continue: next }: Reply, event: string): object {
  if (consumed || next) return { decision: 'block', reason: next ?? message };
  return {
    systemMessage: message,
    hookSpecificOutput: context && { hookEventName: event, additionalContext: context },
  };
}

function denial(reason: string): object {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
  };
}

/** A command that was moved to the background, or cut short, has not succeeded yet. */
function hasSucceeded({ hook_event_name, tool_name, tool_input, tool_response }: Payload): boolean {
  const { interrupted, backgroundTaskId, returnCodeInterpretation } = fields(tool_response);
  // The host takes exit 1 from such programs as grep and diff for an answer, and says so in `returnCodeInterpretation`.
  const isUnfinished =
    interrupted || backgroundTaskId || fields(tool_input).run_in_background || tool_name === 'Monitor';
  return hook_event_name === 'PostToolUse' && !isUnfinished && !returnCodeInterpretation;
}

const claudeMoment: Translation['moment'] = (kind, payload): Moment | null => {
  const call = toolCallOf(payload.tool_name, payload.tool_input, payload.tool_use_id);
  switch (kind) {
    case 'prompt':
      // The model can schedule a prompt. Only one that was typed goes on to be expanded.
      return typedCommand(text(payload.prompt), false) ? null : { type: 'prompt', text: text(payload.prompt) };
    case 'command': {
      const command = typedCommand(`/${text(payload.command_name)} ${text(payload.command_args)}`, false);
      return command && { type: 'command', ...command, isTyped: true };
    }
    case 'before_tool':
      return { type: kind, call };
    case 'after_tool':
      return { type: kind, call, ok: hasSucceeded(payload), wasInterrupted: payload.is_interrupt === true };
    case 'stop': {
      const isAwaited = Array.isArray(payload.background_tasks) && payload.background_tasks.length > 0;
      return { type: kind, ending: isAwaited ? 'awaited' : 'finished', said: text(payload.last_assistant_message) };
    }
    default:
      return kind === 'start' ? startOf(payload) : null;
  }
};

export const claude: Translation = {
  visit: (payload, env) => ({ ...visitOf('claude', payload), attended: env.CLAUDE_CODE_SESSION_ATTENDED === '1' }),
  moment: claudeMoment,
  reply: (reply, _, event) =>
    reply.deny
      ? { ...denial(reply.deny), ...(reply.halt && { continue: false, stopReason: reply.deny }) }
      : replyOf(reply, event),
};

export const codex: Translation = {
  visit: (payload) => visitOf('codex', payload),
  moment(kind, payload): Moment | null {
    // With `agent_id`, it is the model's message to a subagent.
    if (kind === 'prompt') return payload.agent_id ? null : promptOf(text(payload.prompt), false);
    const moment = claudeMoment(kind, payload);
    if (moment?.type !== 'after_tool') return moment;
    // The payload has no exit code.
    return { ...moment, ok: moment.call.command === undefined ? !fields(payload.tool_response).isError : null };
  },
  // Given `continue: false` too, Codex would run the command that is denied.
  reply: (reply, _, event) => (reply.deny ? denial(reply.deny) : replyOf(reply, event)),
};

/** One plugin serves both hosts. Only Codex has turns with ids, and calls its transcripts rollouts. */
export function isFromCodex({ turn_id, transcript_path }: Payload): boolean {
  return turn_id !== undefined || /[/\\]rollout-[^/\\]*$/.test(text(transcript_path));
}
