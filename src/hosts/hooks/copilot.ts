import type { Moment } from '../../operations/session/visit.ts';
import { fields, promptOf, startOf, type Translation, text, toolCallOf } from './translation.ts';

/** A command that fails is still a tool that succeeded. Its output ends in a line with the code. */
const EXIT_CODE = /exit code (-?\d+)>\s*$/;

export const copilot: Translation = {
  visit: ({ sessionId, cwd }) => ({ host: 'copilot', id: text(sessionId), cwd: text(cwd) }),
  moment(kind, payload): Moment | null {
    const call = toolCallOf(payload.toolName, payload.toolArgs);
    switch (kind) {
      case 'prompt':
        return promptOf(text(payload.prompt), true);
      case 'before_tool':
        return { type: kind, call };
      case 'after_tool': {
        const { resultType, textResultForLlm } = fields(payload.toolResult);
        const code = call.command === undefined ? '0' : text(textResultForLlm).match(EXIT_CODE)?.[1];
        return { type: kind, call, ok: resultType === 'success' && (code === undefined ? null : code === '0') };
      }
      case 'stop':
        return { type: kind, ending: 'finished' };
      case 'start':
        return startOf(payload);
      default:
        return kind === 'compacted' ? { type: kind } : null;
    }
  },
  reply({ deny, context, message, consumed, continue: next }): object {
    if (deny) return { permissionDecision: 'deny', permissionDecisionReason: deny };
    if (next) return { decision: 'block', reason: next };
    // No hook can keep a prompt from the model here.
    return {
      additionalContext: consumed
        ? `[goalseal] This command has been answered. Only pass this on to the user:\n${message}`
        : context,
    };
  },
};
