import { Refusal } from '../../../goal/refusal.ts';
import { isFinal } from '../../../goal/state/standing.ts';
import { ConversationFiles } from '../../../ledger/conversations.ts';
import { redactRefusal } from '../../../ledger/redaction.ts';
import { type AnnouncedCall, takeTickets } from '../../../ledger/tickets.ts';
import { callTool, type Tool } from '../../../tools/tool.ts';
import { isInside, realPathOf } from '../../../workspace/paths.ts';
import { Project } from '../../project.ts';
import { toolContextOf } from '../../tools/tool-context.ts';
import type { Seat, Visit } from '../visit.ts';
import type { HostContext } from './goal-tools.ts';

export interface ToolAnswer {
  text: string;
  isError: boolean;
}

/** Calls a tool for a conversation. The working tools then serve that conversation's goal. */
export async function callFrom(seat: Seat, tool: Tool<unknown, HostContext>, input: unknown): Promise<ToolAnswer> {
  try {
    const binding = ConversationFiles.of(seat.home, seat.visit.id)?.read('binding');
    const { home, env, visit } = seat;
    const context =
      binding && !isFinal(binding)
        ? { home, env, root: binding.root, goal: binding.goal }
        : toolContextOf(new Project({ cwd: visit.cwd, env, channel: 'host' }));
    return { text: await callTool(tool, input, { ...context, seat }), isError: false };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { message, next } = redactRefusal(error, seat.env);
    return { text: `${message}${/^\s/.test(next) ? '' : ' '}${next}`, isError: true };
  }
}

/** The conversation whose hook announced this call. Null if two could have, which is refused rather than guessed. */
export function announcedBy(
  home: string,
  call: AnnouncedCall,
  server: { cwd: string; conversation?: string },
): Visit | null | undefined {
  const here = realPathOf(server.cwd);
  const visits = takeTickets<Visit>(home, call, ({ host, id, cwd }) => {
    if (server.conversation) return id === server.conversation;
    if (call.callId) return true;
    // Claude Code gives the id of every call. The ticket of one that its user declined must not serve another host.
    return host !== 'claude' && (isInside(here, realPathOf(cwd)) || isInside(realPathOf(cwd), here));
  });
  return new Set(visits.map(({ id }) => id)).size > 1 ? null : visits.at(-1);
}
