import { CommanderError } from '@commander-js/extra-typings';
import { asRefusal, Refusal } from '../goal/refusal.ts';
import { plain } from '../goal/text.ts';
import { redactRefusal } from '../ledger/redaction.ts';
import { mode } from './mode.ts';
import { paint, print, say } from './terminal/output.ts';

/** Reports an error as its cause and the next step, and sets the exit code. */
export function fail(error: unknown): void {
  if (error instanceof CommanderError && (error.exitCode === 0 || error.code === 'commander.help')) {
    process.exitCode = error.exitCode && 2;
    return;
  }
  const { code, message, next } = redactRefusal(refusalOf(error), process.env);
  process.exitCode = code === 'damaged' ? 5 : 2;
  if (mode.json) print(JSON.stringify({ error: { code, message, next } }));
  say(`${paint('red', 'goalseal:')} ${plain(message)}\n${plain(next)}`);
}

function refusalOf(error: unknown): Refusal {
  if (!(error instanceof CommanderError)) return asRefusal(error);
  return new Refusal('bad_input', error.message.replace(/^error: /, ''), 'Add --help to see how it is used.');
}
