import { randomBytes, randomInt } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { Refusal } from '../goal/refusal.ts';
import { digestOf } from '../ledger/digest.ts';

const LINK_MS = 10 * 60_000;
const RELOAD_MS = 10_000;
const CODE_DIGITS = 6;
const CODE_TRIES = 3;

const newToken = (): string => randomBytes(24).toString('base64url');

/**
 * The secret lives only in this process and in the page's memory. Whatever a terminal or a browser's storage may keep
 * is a code or a ticket, which is exchanged for the secret once.
 */
export class Access {
  readonly #secret = newToken();
  // Tokens are compared by digest, so that the time taken says nothing of them.
  readonly #expiries = new Map<string, number>();
  #code = { digest: '', expiry: 0, tries: 0 };

  /** Short enough to type, so there is one at a time, and a few wrong tries spend it. */
  newCode(): string {
    const code = String(randomInt(10 ** CODE_DIGITS)).padStart(CODE_DIGITS, '0');
    this.#code = { digest: digestOf(code), expiry: Date.now() + LINK_MS, tries: CODE_TRIES };
    return code;
  }

  redeemCode(typed: string): string {
    const code = this.#code;
    if (code.tries === 0 || Date.now() >= code.expiry) throw locked('The last code has been used, or has expired.');
    if (digestOf(typed) === code.digest) {
      code.tries = 0;
      return this.#secret;
    }
    if (--code.tries === 0) throw locked('That is not the code, and it was the last try.');
    throw new Refusal('person_only', 'That is not the code.', 'Type the last one that the terminal shows.');
  }

  ticketForLink(): string {
    const ticket = newToken();
    this.#expiries.set(digestOf(ticket), Date.now() + LINK_MS);
    return ticket;
  }

  /** A page that is being reloaded chooses the ticket itself: it will be gone before an answer could come. */
  expectReload(ticket: string): void {
    this.#expiries.set(digestOf(ticket), Date.now() + RELOAD_MS);
  }

  redeem(ticket: string): string {
    const expiry = this.#expiries.get(digestOf(ticket)) ?? 0;
    this.#expiries.delete(digestOf(ticket));
    if (Date.now() < expiry) return this.#secret;
    throw locked('This link has been used already, or has expired.');
  }

  readonly requireSecret: MiddlewareHandler = (context, next) => {
    if (digestOf(context.req.header('authorization') ?? '') === digestOf(`Bearer ${this.#secret}`)) return next();
    throw new Refusal('person_only', 'This page does not hold the secret of the running dashboard.', 'Reload it.');
  };
}

function locked(message: string): Refusal {
  return new Refusal('person_only', message, 'Press Enter in the terminal where `goalseal ui` runs for a new one.');
}

/** Another site can make a browser send requests here, also under a name of its own that resolves to this machine. */
export function requireOwnOrigin(port: () => number): MiddlewareHandler {
  return ({ req }, next) => {
    const [host = '', origin] = [req.header('host'), req.header('origin')];
    const isOwnHost = ['127.0.0.1', 'localhost'].some((name) => new URL(`http://${name}:${port()}`).host === host);
    // Browsers leave Origin out of a page's own GET requests only.
    const isOwnPage = origin === undefined ? req.method === 'GET' : origin === `http://${host}`;
    if (isOwnHost && isOwnPage) return next();
    throw new Refusal(
      'person_only',
      'The dashboard answers only its own page.',
      'Open the link that `goalseal ui` printed.',
    );
  };
}
