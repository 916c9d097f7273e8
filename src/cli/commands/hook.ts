import { readSync } from 'node:fs';
import { HOOK_HOSTS } from '../../hosts/hooks/events.ts';
import { answerHook } from '../../hosts/hooks/hook.ts';
import { fields, text } from '../../hosts/hooks/translation.ts';
import { homeFolder } from '../../ledger/home.ts';
import type { Previews, Setting } from '../../operations/session/visit.ts';
import { writeOut } from '../terminal/stdout.ts';

const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

async function previews(): Promise<Previews> {
  const [{ signingView }, { approvalView }] = await Promise.all([
    import('../views/contract.ts'),
    import('../views/changes.ts'),
  ]);
  return { signing: signingView, approval: approvalView };
}

export function hostSetting(): Setting & { cwd: string } {
  return { cwd: process.cwd(), home: homeFolder(process.env), env: process.env, previews };
}

// Setting up Node's own streams would take a fifth of a hook's time.
async function readInput(): Promise<string | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  const fits = (chunk: Buffer): boolean => {
    chunks.push(chunk);
    size += chunk.length;
    return size <= MAX_PAYLOAD_BYTES;
  };
  try {
    for (let length = -1; length !== 0; ) {
      const chunk = Buffer.allocUnsafe(1 << 16);
      length = readSync(0, chunk);
      if (!fits(chunk.subarray(0, length))) return null;
    }
  } catch {
    // The host's end of the pipe may be one that does not wait for the rest.
    for await (const chunk of process.stdin) if (!fits(chunk)) return null;
  }
  return Buffer.concat(chunks).toString();
}

// Exit 2 would make the host block whatever the hook was called for.
function decline(why: string): void {
  process.exitCode = 1;
  process.stderr.write(`goalseal ${why}.\n`);
}

function write(line: string): void {
  writeOut(`${line}\n`);
}

export async function hookCommand(name: string, event?: string): Promise<void> {
  const host = HOOK_HOSTS.find((known) => known === name);
  if (!host) return decline(`has no hooks for ${JSON.stringify(name)}. Choose from: ${HOOK_HOSTS.join(', ')}`);
  const input = await readInput();
  if (input === null) return decline('did not answer this hook, since its payload is over 64 MiB');
  write(JSON.stringify(await answerHook(host, input, hostSetting(), event)));
}

/** For Claude Code's status line, which names its conversation on stdin. */
export async function statusLineCommand(json = false): Promise<void> {
  const { statusLine } = await import('../../operations/session/glance.ts');
  const { session_id, transcript_path } = fields((await readInput()) ?? '');
  const line = statusLine(homeFolder(process.env), {
    host: 'claude',
    id: text(session_id),
    transcript: text(transcript_path) || undefined,
  });
  if (line || json) write(json ? JSON.stringify({ line }) : line);
}
