import { randomBytes } from 'node:crypto';
import { Refusal } from '../../goal/refusal.ts';
import { blankOut } from '../../guard/secrets.ts';
import { findSecretsByLine } from '../../ledger/redaction.ts';

const PLACEHOLDER = /\[redacted [^\]\n]{1,200} #[\da-f]{8}\]/g;

/**
 * Reversible redaction for one turn. The model sees a placeholder for each secret, and the file tools turn it back,
 * so that a file which the model rewrites keeps its values.
 */
export class SecretPlaceholders {
  readonly #labelBySecret = new Map<string, string>();
  readonly #secretByPlaceholder = new Map<string, string>();

  constructor(private readonly env: NodeJS.ProcessEnv) {}

  /** Keeps every line in place. Equal secrets get equal placeholders. */
  redactText(text: string): string {
    const matches = findSecretsByLine(text, this.env).map((match) => {
      const secret = text.slice(match.start, match.end);
      // Random, so that a placeholder in an earlier turn's notes cannot stand for another secret now.
      const label = this.#labelBySecret.get(secret) ?? `${match.kind} #${randomBytes(4).toString('hex')}`;
      this.#labelBySecret.set(secret, label);
      this.#secretByPlaceholder.set(`[redacted ${label}]`, secret);
      return { ...match, kind: label };
    });
    return blankOut(text, matches);
  }

  restoreText(text: string): string {
    return text.replace(PLACEHOLDER, (placeholder) => this.#secretByPlaceholder.get(placeholder) ?? placeholder);
  }
}

/** Throws if `text` has a placeholder that the text which it replaces did not have. */
export function refuseNewPlaceholders(text: string, readPreviousText = (): string => ''): void {
  const placeholders = text.match(PLACEHOLDER);
  if (!placeholders) return;
  const previousText = readPreviousText();
  const added = placeholders.find((placeholder) => !previousText.includes(placeholder));
  if (added === undefined) return;
  throw new Refusal(
    'bad_input',
    `${added} is a placeholder for a secret, and would be used as literal text.`,
    'Only edit and write restore the value, from a placeholder in a tool result of this turn. A command can read it from its file.',
  );
}
