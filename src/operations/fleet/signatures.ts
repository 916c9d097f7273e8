import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import type { Signed } from './protocol.ts';

/** SSH keeps signatures of different namespaces apart, so a signed commit is no order, and an order no answer. */
type Namespace = 'goalseal-order' | 'goalseal-answer';

// Not in the background, since it may ask for a passphrase or a touch.
function sshKeygen(args: string[], input: string, env: NodeJS.ProcessEnv): SpawnSyncReturns<string> {
  const outcome = spawnSync('ssh-keygen', ['-Y', ...args], { input, env, encoding: 'utf8' });
  if (outcome.status !== null) return outcome;
  throw new Refusal('unavailable', 'ssh-keygen could not be run.', 'Install OpenSSH 8.2 or newer.');
}

export function signWith(key: string, namespace: Namespace, content: object, env: NodeJS.ProcessEnv): Signed {
  const text = JSON.stringify(content);
  const { status, stdout, stderr } = sshKeygen(['sign', '-q', '-f', key, '-n', namespace], text, env);
  if (status === 0) return { text, signature: stdout };
  throw new Refusal('bad_input', `${key} cannot sign: ${oneLine(stderr, 300)}`, 'Give an SSH private key with --key.');
}

/** Who signed it, by the name that the allowed-signers file `trusted` gives their key. */
export function signerOf(
  { text, signature }: Signed,
  namespace: Namespace,
  trusted: string,
  env: NodeJS.ProcessEnv,
): string {
  const folder = mkdtempSync(join(tmpdir(), 'goalseal-'));
  try {
    const file = join(folder, 'signature');
    writeFileSync(file, signature);
    const check = (args: string[]): SpawnSyncReturns<string> =>
      sshKeygen([...args, '-f', trusted, '-s', file], text, env);
    const names = check(['find-principals']).stdout.split(/\r?\n/).filter(Boolean);
    const signer = names.find((name) => check(['verify', '-n', namespace, '-I', name]).status === 0);
    if (signer) return oneLine(signer, 80);
  } finally {
    rmSync(folder, { recursive: true });
  }
  throw new Refusal(
    'person_only',
    'It is not signed by a key that the worker trusts.',
    "Add the key to the workers' --trust file, or sign with another.",
  );
}
