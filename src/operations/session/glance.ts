import type { Gauge } from '../../agents/transcripts.ts';
import { lineOf } from '../../goal/session/binding.ts';
import { ConversationFiles } from '../../ledger/conversations.ts';
import { withOpenTurn } from '../../loop/session/use.ts';

/** The conversation's goal in one line, or nothing if it has none. */
export function statusLine(home: string, visit: Gauge & { id: string }): string {
  const files = ConversationFiles.of(home, visit.id);
  const binding = files?.read('binding');
  return files && binding && binding.status !== 'cancelled' ? lineOf(withOpenTurn(visit, files, binding)) : '';
}
