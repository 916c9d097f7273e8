import { Refusal } from '../goal/refusal.ts';
import type { Budget } from '../goal/state/budget.ts';
import { oneLine } from '../goal/text.ts';
import { withoutInvisible } from '../guard/invisible.ts';
import { refuseIfGuarded } from '../ledger/guard.ts';
import type { ToolContext } from '../tools/tool.ts';

const MAX_CHARS = 2000;

/** Tokens are capped too, for the agents that can't tell dollars. */
export const DEFAULT_CAP: Budget = { iterations: 30, ms: 15 * 60_000, tokens: 1_000_000, microUsd: 2_000_000 };

/** A question or a seed, refused before it is sent anywhere if it could not be stored. */
export function askable(text: string, what: 'question' | 'seed', context: ToolContext): string {
  if (text.length > MAX_CHARS) {
    throw new Refusal('bad_input', `The ${what} is over ${MAX_CHARS} characters long.`, 'Shorten it.');
  }
  refuseIfGuarded(text, { what: `The ${what}`, personal: true }, context);
  const line = oneLine(withoutInvisible(text).text, MAX_CHARS * 4);
  if (/[\p{L}\p{N}]/u.test(line)) return line;
  throw new Refusal('bad_input', `The ${what} is empty.`, 'Give it in words.');
}
