import { screen, unscreened } from '../guard/screen.ts';
import { blankOut } from '../guard/secrets.ts';
import { findKnownSecrets } from '../ledger/redaction.ts';

/** Makes outside text fit to store, and counts what that took. It must see a text before any cut splits a secret. */
export class Sieve {
  redacted = 0;
  withheld = 0;

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly screens: boolean,
  ) {}

  pass(original: string, hidden = ''): string {
    const { text, attempts } = this.screens ? screen(original, hidden) : unscreened(original);
    const secrets = findKnownSecrets(text, this.env);
    this.withheld += attempts.length;
    this.redacted += secrets.length;
    return blankOut(text, secrets);
  }
}
