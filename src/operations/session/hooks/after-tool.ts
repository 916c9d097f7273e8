import { resolve } from 'node:path';
import type { Binding } from '../../../goal/session/binding.ts';
import type { ConversationFiles } from '../../../ledger/conversations.ts';
import { redactSecrets } from '../../../ledger/redaction.ts';
import { realPathOf } from '../../../workspace/paths.ts';
import { isWithin } from '../screen/bounds.ts';
import { keyOf, type Moment, type Reply, type Seat } from '../visit.ts';
import { logCallFinish } from './call-log.ts';

const MAX_SUBJECT_LENGTH = 4000;

/** Records how a call ended, so that it can be cited as evidence. */
export async function afterTool(
  seat: Seat,
  files: ConversationFiles,
  binding: Binding,
  { call, ok, wasInterrupted }: Extract<Moment, { type: 'after_tool' }>,
): Promise<Reply> {
  const at = Date.now();
  logCallFinish(seat, binding, call);
  if (!call.own) {
    const changed = files.takeEditMark(keyOf(call))
      ? await (await import('./edits.ts')).after(seat, binding, call)
      : [];
    const named = (call.command ?? call.writes?.join(', ') ?? call.target ?? call.tool).slice(
      0,
      2 * MAX_SUBJECT_LENGTH,
    );
    const kind = call.command !== undefined ? 'shell' : call.writes ? 'edit' : 'other';
    // Cut after it is redacted: half a secret would not be recognised.
    const subject = redactSecrets(named, seat.env).slice(0, MAX_SUBJECT_LENGTH);
    const isOutside = !isWithin(binding.root, realPathOf(resolve(seat.visit.cwd, call.folder ?? '.')));
    files.addResult({ at, tool: call.tool, kind, subject, ok, edits: changed.length > 0, isOutside, callId: call.id });
  }
  if (!wasInterrupted && !files.read('forgotten')) return {};
  const { attach, stopping } = await import('../turns.ts');
  return wasInterrupted ? stopping(seat, { type: 'stop', ending: 'interrupted' }) : attach(seat);
}
