import { endsInQuestion } from '../../../goal/session/question.ts';
import { isFinal } from '../../../goal/state/standing.ts';
import { ConversationFiles } from '../../../ledger/conversations.ts';
import { allOffers } from '../../../ledger/offers.ts';
import type { Moment, Reply, Seat } from '../visit.ts';

// Each hook of each conversation comes through here, so what it does not need is not loaded.
const turns = (): Promise<typeof import('../turns.ts')> => import('../turns.ts');
const gating = (): Promise<typeof import('./before-tool.ts')> => import('./before-tool.ts');

/** Everything that goalseal says to a model starts so. Some hosts hand a continuation back as a prompt. */
const OWN_WORDS = '[goalseal]';

/** Answers one event of a host. Without an open goal in that conversation, it does next to nothing. */
export async function meet(seat: Seat, moment: Moment): Promise<Reply> {
  const { home, visit } = seat;
  const files = ConversationFiles.of(home, visit.id);
  if (!files) return {};
  if (moment.type === 'command') return (await import('./control.ts')).control(seat, moment);

  const binding = files.read('binding');
  const isOpen = binding !== undefined && !isFinal(binding);
  if (moment.type === 'before_tool' && moment.call.own) {
    const { own, input, id } = moment.call;
    const reply = isOpen ? await (await gating()).beforeTool(seat, files, binding, moment.call) : {};
    if (!reply.deny && (isOpen || own.endsWith('_goal')))
      (await import('../../../ledger/tickets.ts')).leaveTicket(home, { tool: own, input, callId: id }, visit);
    return reply;
  }
  if (!isOpen)
    return moment.type === 'start' && moment.isNew && allOffers(home).length > 0
      ? (await turns()).attach(seat, true)
      : {};

  switch (moment.type) {
    case 'start':
      return (await turns()).attach(seat);
    case 'prompt':
      return moment.text.startsWith(OWN_WORDS) ? {} : (await turns()).prompted(seat, moment);
    case 'before_tool':
      return (await gating()).beforeTool(seat, files, binding, moment.call);
    case 'after_tool':
      return (await import('./after-tool.ts')).afterTool(seat, files, binding, moment);
    case 'compacted':
      files.write('forgotten', true);
      return {};
    case 'said':
      files.write('asked', endsInQuestion(moment.text));
      return {};
    case 'stop':
      return (await turns()).stopping(seat, moment);
  }
}
