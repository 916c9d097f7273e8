import type { ChildProcess } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { endTree } from './end-tree.ts';
import { OWN_MARK } from './identity.ts';
import { findProcess, MARK_VARIABLE } from './process-table.ts';
import { type Launch, startLeader } from './start-command.ts';
import { startWatchdog, watch } from './watchdog.ts';

/** How long to wait for output from a process that escaped the tree and still holds a pipe. */
const DRAIN_MS = 500;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type Stream = 'stdout' | 'stderr';

export interface ProcessRequest extends Launch {
  input?: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  onOutput(chunk: Buffer, stream: Stream): void;
  /** For serving `extraDescriptors`. */
  onSpawn?(child: ChildProcess): void;
}

export type ProcessEnding =
  | { kind: 'exited'; code: number }
  | { kind: 'signalled'; signal: string }
  | { kind: 'timed_out' }
  | { kind: 'aborted' }
  | { kind: 'unstartable'; cause: string };

// On macOS this would start `ps`, and gain nothing.
const ownStart = process.platform === 'linux' ? findProcess(process.pid)?.startedAt : undefined;
let started = 0;

/** Runs a command. However it ends, none of its descendants is left when this returns. It throws if one cannot be ended. */
export async function runProcess(request: ProcessRequest): Promise<ProcessEnding> {
  if (request.signal?.aborted) return { kind: 'aborted' };
  startWatchdog();
  const mark = `${OWN_MARK}.${++started}.`;
  const child = start(request, mark);
  const closed = new Promise((resolve) => child.on('close', resolve));
  const ending = endingOf(child, request);
  if (child.pid === undefined) return ending;

  const release = watch(child.pid);
  request.onSpawn?.(child);
  child.stdout?.on('data', (chunk) => request.onOutput(chunk, 'stdout'));
  child.stderr?.on('data', (chunk) => request.onOutput(chunk, 'stderr'));
  // A command is free not to read its input.
  child.stdin?.on('error', () => {}).end(request.input);

  await ending;
  // Windows may give the id of a process that has exited to another at once.
  const isFreed = process.platform === 'win32' && child.exitCode !== null;
  try {
    await endTree({ mark, leaders: isFreed ? [] : [child.pid], since: ownStart }).finally(release);
    await Promise.race([closed, sleep(DRAIN_MS, null, { ref: false })]);
  } finally {
    // A survivor must not keep this process from exiting.
    child.unref();
    for (const stream of child.stdio) stream?.destroy();
  }
  return ending;
}

function start({ command, cwd, env, input, extraDescriptors }: ProcessRequest, mark: string): ChildProcess {
  const marks = `${env[MARK_VARIABLE] ?? ''} ${mark}`.trim();
  const launch = { command, cwd, extraDescriptors, env: { ...env, PWD: cwd, [MARK_VARIABLE]: marks } };
  return startLeader(launch, input === undefined ? 'ignore' : 'pipe');
}

function endingOf(
  child: ChildProcess,
  { signal, timeoutMs = LONGEST_TIMER_MS }: ProcessRequest,
): Promise<ProcessEnding> {
  return new Promise((resolve) => {
    const end = (ending: ProcessEnding): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      resolve(ending);
    };
    const abort = (): void => end({ kind: 'aborted' });
    const timer = setTimeout(() => end({ kind: 'timed_out' }), Math.min(timeoutMs, LONGEST_TIMER_MS));
    signal?.addEventListener('abort', abort);
    child.on('error', (error) => end({ kind: 'unstartable', cause: error.message }));
    child.on('exit', (code, name) =>
      end(code === null ? { kind: 'signalled', signal: String(name) } : { kind: 'exited', code }),
    );
  });
}

/** cmd.exe exits with 1 for this as for any failure, so only its words tell, and only in English. */
const UNKNOWN_TO_CMD =
  /^'(.+)' is not recognized as an internal or external command,\s+operable program or batch file\.$/;

/** Why the command never ran, if that is how it ended. */
export function whyNotStarted(ending: ProcessEnding, output: string): string | null {
  if (ending.kind === 'unstartable') return ending.cause;
  if (ending.kind !== 'exited' || ending.code === 0) return null;
  const lines = output.trimEnd().split(/\r?\n/).slice(-2);
  const program = UNKNOWN_TO_CMD.exec(lines.join('\n'))?.[1];
  if (program) return `${program}: not found`;
  return [126, 127, 9009].includes(ending.code) ? lines.at(-1) || `exit ${ending.code}` : null;
}
