import { type Gauge, readMeter } from '../../agents/transcripts.ts';
import { type Binding, tokensOf } from '../../goal/session/binding.ts';
import type { ConversationFiles } from '../../ledger/conversations.ts';

/** The binding with what the open turn has used and not booked yet, from the conversation's own files alone. */
export function withOpenTurn(gauge: Gauge, files: ConversationFiles, binding: Binding): Binding {
  const { turn } = files;
  if (!turn) return binding;
  const meter = readMeter(gauge, turn.meter);
  if (JSON.stringify(meter) !== JSON.stringify(turn.meter)) files.write('reading', { ...turn, meter });
  // After an interrupt no hook ends the turn, but its clock has stopped.
  const ms = Math.max(0, (meter.interrupted ? files.lastResultAt : Date.now()) - turn.since);
  const [booked, tokens] = [binding.used, tokensOf(meter, binding.countsCached)];
  return { ...binding, used: { ms: booked.ms + ms, tokens: tokens === null ? null : (booked.tokens ?? 0) + tokens } };
}

export function isSpent(gauge: Gauge, files: ConversationFiles, binding: Binding, since: number): boolean {
  const { budget, used } = binding;
  if (used.ms + Date.now() - since >= budget.ms) return true;
  return budget.tokens !== null && (withOpenTurn(gauge, files, binding).used.tokens ?? 0) >= budget.tokens;
}
