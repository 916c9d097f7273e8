import type { Moment } from '../../operations/session/visit.ts';
import { endingOf, fields, promptOf, startOf, type Translation, text, toolCallOf } from './translation.ts';

export const cursor: Translation = {
  visit: ({ conversation_id, cwd, workspace_roots }) => ({
    host: 'cursor',
    id: text(conversation_id),
    cwd: text(cwd) || text(fields(workspace_roots)[0]),
  }),
  moment(kind, payload): Moment | null {
    const call = toolCallOf(payload.tool_name, payload.tool_input, payload.tool_use_id);
    switch (kind) {
      case 'prompt':
        return promptOf(text(payload.prompt), true, { isDeaf: true });
      case 'before_tool':
        return { type: kind, call };
      case 'after_tool': {
        const { exitCode } = call.command === undefined ? { exitCode: 0 } : fields(payload.tool_output);
        const ok = payload.hook_event_name === 'postToolUse' && (typeof exitCode === 'number' ? exitCode === 0 : null);
        return { type: kind, call, ok, wasInterrupted: payload.is_interrupt === true };
      }
      case 'said':
        return { type: kind, text: text(payload.text) };
      case 'stop':
        return { type: kind, ending: endingOf(payload.status) };
      case 'start':
        return startOf(payload);
      default:
        return kind === 'compacted' ? { type: kind } : null;
    }
  },
  reply({ deny, context, message, consumed, continue: next }, kind): object {
    if (deny) return { permission: 'deny', agent_message: deny, user_message: deny };
    if (kind === 'prompt') return { continue: !consumed, user_message: message };
    return { followup_message: next, additional_context: context };
  },
};
