import { typedCommand } from '../../goal/session/control.ts';
import { parseToolInput } from '../../goal/session/tool-input.ts';
import type { Moment, Reply, ToolCall, Visit } from '../../operations/session/visit.ts';

export type Payload = Record<string, unknown>;

/** One host's hook protocol. It holds no rules: it only says what a payload means, and how to word a reply. */
export interface Translation {
  visit(payload: Payload, env: NodeJS.ProcessEnv): Visit;
  /** Null for an event that goalseal has no use for. */
  moment(kind: Moment['type'], payload: Payload): Moment | null;
  reply(reply: Reply, kind: Moment['type'], event: string): object;
}

export function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** Some hosts send an object as JSON text. */
export function fields(value: unknown): Payload {
  try {
    const parsed = typeof value === 'string' ? JSON.parse(value) : value;
    return typeof parsed === 'object' && parsed !== null ? parsed : {};
  } catch {
    return {};
  }
}

/** A prompt, or one of goalseal's commands in it. A model can write a prompt in most hosts, so it signs nothing. */
export function promptOf(
  prompt: string,
  bare: boolean,
  traits: { hasForgotten?: boolean; isDeaf?: boolean } = {},
): Moment {
  const command = typedCommand(prompt, bare);
  return command
    ? { type: 'command', ...command, isTyped: false, isDeaf: traits.isDeaf }
    : { type: 'prompt', text: prompt, ...traits };
}

export function startOf({ source, event }: Payload): Moment {
  return { type: 'start', isNew: source !== 'compact' && source !== 'resume' && event !== 'session_compact' };
}

/** Cursor and pi have the same words for how a run ended. */
export function endingOf(outcome: unknown): 'finished' | 'interrupted' | 'failed' {
  return outcome === 'completed' ? 'finished' : outcome === 'aborted' ? 'interrupted' : 'failed';
}

/** As in mcp__plugin_goalseal_goalseal__plan, mcp_goalseal_plan and goalseal-plan. Cursor may leave the server out. */
const OWN_TOOL = /^(?:.*[_:])?goalseal(?:__|[_:-])(\w+)$|^MCP:(\w+_goal)$/;

export function toolCallOf(name: unknown, input: unknown, id?: unknown): ToolCall {
  const [tool, given] = [text(name), fields(input)];
  const call = { tool, input: given, id: text(id) || undefined };
  const [, own, ofCursor] = tool.match(OWN_TOOL) ?? [];
  if (own ?? ofCursor) return { ...call, own: own ?? ofCursor };
  if (tool === 'update_goal') return { ...call, completesNativeGoal: given.status === 'complete' };
  return { ...call, ...parseToolInput(tool, given, text(input)) };
}
