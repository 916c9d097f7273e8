import { Refusal } from '../goal/refusal.ts';
import { plain } from '../goal/text.ts';
import { refuseIfGuarded } from '../ledger/guard.ts';
import type { Project } from './project.ts';

const MAX_LENGTH = 8000;

/** A note or a reason, fit to travel in a goal's state. Null if there is none. */
export function personsWords({ home, caller: { env } }: Project, text = ''): string | null {
  if (text.length > MAX_LENGTH) {
    throw new Refusal(
      'bad_input',
      `That text is over ${MAX_LENGTH} characters long.`,
      'Put it in a file and name the file.',
    );
  }
  refuseIfGuarded(text, { what: 'That text' }, { home, env });
  return plain(text).trim() || null;
}
