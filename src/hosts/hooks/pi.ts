import type { Moment } from '../../operations/session/visit.ts';
import type { PiReply } from './events.ts';
import { endingOf, startOf, type Translation, text, toolCallOf } from './translation.ts';

export const pi: Translation = {
  visit: ({ session_id, cwd, tokens, attended }) => ({
    host: 'pi',
    id: text(session_id),
    cwd: text(cwd),
    tokens: typeof tokens === 'number' ? tokens : undefined,
    attended: attended === true,
  }),
  moment(kind, payload): Moment | null {
    const call = toolCallOf(payload.tool, payload.input, payload.call_id);
    // pi has no goal of its own, and goalseal's tools come by `call_tool`.
    if (call.tool.endsWith('_goal')) return null;
    switch (kind) {
      case 'prompt':
        return { type: kind, text: text(payload.prompt) };
      case 'command':
        return { type: kind, name: text(payload.name), args: text(payload.args), isTyped: true };
      case 'before_tool':
        return { type: kind, call };
      case 'after_tool':
        return { type: kind, call, ok: payload.is_error === false };
      case 'stop':
        return { type: kind, ending: endingOf(payload.outcome), said: text(payload.said) };
      default:
        return kind === 'start' ? startOf(payload) : null;
    }
  },
  reply: ({ context, message, deny, continue: next, confirm }): PiReply =>
    confirm ? { confirm } : { context, message, deny, continue: next },
};
