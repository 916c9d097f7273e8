import { refusalOf, type Write } from '../guard/refuse.ts';
import { blankOut } from '../guard/secrets.ts';
import { Database } from './database.ts';
import { tally } from './guard-counts.ts';
import { findKnownSecrets, findRefusableSecrets } from './redaction.ts';

/** Refuses `text` if it must not be stored, and counts that. Call it before the write's transaction begins. */
export function refuseIfGuarded(
  text: string,
  write: Write,
  { home, env }: { home: string; env: NodeJS.ProcessEnv },
): void {
  const refusal = refusalOf(text, write, env, findRefusableSecrets);
  if (!refusal) return;
  let database: Database | undefined;
  try {
    database = new Database(home);
    tally(database, { refused: 1 });
  } catch {
    // In a sandbox the ledger may be out of reach. The refusal matters more than its count.
  } finally {
    database?.close();
  }
  throw refusal;
}

/** `redactSecrets`, counted. */
export function redacted(database: Database, text: string, env: NodeJS.ProcessEnv): string {
  const secrets = findKnownSecrets(text, env);
  tally(database, { redacted: secrets.length });
  return blankOut(text, secrets);
}
