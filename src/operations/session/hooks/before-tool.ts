import { type Binding, isCutShort, isWorkedOn } from '../../../goal/session/binding.ts';
import type { ConversationFiles } from '../../../ledger/conversations.ts';
import { isSpent } from '../../../loop/session/use.ts';
import { readKillSwitch } from '../../../workspace/project.ts';
import { screen } from '../screen/screen.ts';
import { keyOf, type Reply, type Seat, type ToolCall } from '../visit.ts';
import { logCallStart } from './call-log.ts';

/** Whether a call may go ahead. Only one that is out of the ordinary opens the ledger. */
export async function beforeTool(
  seat: Seat,
  files: ConversationFiles,
  binding: Binding,
  call: ToolCall,
): Promise<Reply> {
  const turn = files.read('turn');
  const needsLedger =
    readKillSwitch(binding.root) !== 'clear' ||
    (isWorkedOn(binding) ? !turn || isSpent(seat.visit, files, binding, turn.since) : turn && isCutShort(binding));
  // Finished work may still be handed in when the budget runs out.
  if (needsLedger && !call.own?.endsWith('_goal')) {
    const reply = await (await import('../turns.ts')).gate(seat);
    if (reply.deny) return reply;
  }

  const { refusal, held, changesFiles } = await screen(seat, binding, call);
  if (refusal) return { deny: `[goalseal] ${refusal}` };
  // Once a paused or halted goal's last turn has ended, what the agent does is at its user's bidding.
  if (held && (turn || (binding.status !== 'paused' && binding.status !== 'halted'))) {
    const reply = await (await import('./hold.ts')).hold(seat, held, call);
    if (reply.deny) return reply;
  }
  if (changesFiles) {
    await (await import('./edits.ts')).before(seat, binding, call);
    files.markEdit(keyOf(call));
  }
  await logCallStart(seat, binding, call);
  return {};
}
