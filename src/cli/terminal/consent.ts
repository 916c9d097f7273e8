import { createInterface } from 'node:readline';
import { Refusal } from '../../goal/refusal.ts';
import type { Consent } from '../../operations/open-goal.ts';
import { mode } from '../mode.ts';
import { harmless, print, say } from './output.ts';

/** Shows the preview and asks, unless --yes has answered already. */
export function consentTo<Preview>(question: string, render: (preview: Preview) => string): Consent<Preview> {
  return async (preview) => {
    (mode.yes && !mode.json ? print : say)(`${render(preview)}\n`);
    if (mode.yes) return;
    if (!canAsk()) {
      throw new Refusal(
        'declined',
        'This needs your answer, and there is no terminal to ask on.',
        'Add --yes to agree.',
      );
    }
    if (!(await offer(question))) {
      throw new Refusal('declined', 'You did not agree, so nothing was done.', 'Run the command again when you do.');
    }
  };
}

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** A choice that --yes does not make, because it changes what was asked for. */
export async function offer(question: string): Promise<boolean> {
  return !mode.yes && canAsk() && /^y(es)?$/i.test(await ask(`${question} [y/N] `));
}

/** Ctrl-D is an empty answer, and Ctrl-C gives the whole command up. */
export function ask(question: string): Promise<string> {
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      process.stderr.write('\n');
      resolve('');
    };
    reader.once('SIGINT', () => {
      reject(new Refusal('declined', 'You broke off, so nothing was done.', 'Run the command again when you wish.'));
      reader.close();
    });
    reader.once('close', giveUp).question(harmless(question), (answer) => {
      reader.off('close', giveUp).close();
      resolve(answer.trim());
    });
  });
}
