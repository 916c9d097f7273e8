import type { Moment } from '../../operations/session/visit.ts';
import { replyOf, visitOf } from './claude.ts';
import { fields, promptOf, startOf, type Translation, text, toolCallOf } from './translation.ts';

/** The shell tool says nothing of success, and ends its output with these lines otherwise. */
const NO_SUCCESS =
  /^(?:Exit Code: -?[1-9]|Signal: |Background PIDs: |Command (?:was |moved to background|is running in background))/m;

export const gemini: Translation = {
  visit: (payload) => visitOf('gemini', payload),
  moment(kind, payload): Moment | null {
    const call = toolCallOf(payload.tool_name, payload.tool_input);
    switch (kind) {
      case 'prompt':
        // No hook follows a compaction.
        return promptOf(text(payload.prompt), true, { hasForgotten: true });
      case 'before_tool':
        return { type: kind, call };
      case 'after_tool': {
        const { error, llmContent } = fields(payload.tool_response);
        const hasFailed =
          call.command !== undefined && (fields(call.input).is_background || NO_SUCCESS.test(text(llmContent)));
        return { type: kind, call, ok: !error && !hasFailed };
      }
      case 'stop':
        return { type: kind, ending: 'finished', said: text(payload.prompt_response) };
      default:
        return kind === 'start' ? startOf(payload) : null;
    }
  },
  reply: (reply, _, event) =>
    reply.deny
      ? { decision: 'deny', reason: reply.deny, ...(reply.halt && { continue: false, stopReason: reply.deny }) }
      : replyOf(reply, event),
};
