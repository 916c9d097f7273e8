import { join } from 'node:path';
import * as z from 'zod/mini';
import type { AgentChoice, Isolation, TurnEnding } from '../goal/state/turn.ts';
import { lastBytes, oneLine } from '../goal/text.ts';
import { redactSecrets } from '../ledger/redaction.ts';
import { BoundedOutput, type LineReader } from '../process/output.ts';
import { type ProcessEnding, runProcess, type Stream } from '../process/run-process.ts';
import type { AgentSetting, Turn } from './agent.ts';
import { withoutPlaceholders } from './placeholders.ts';

/** An agent program that prints its events as JSON lines. */
export interface Host {
  title: string;
  /** The paths in a project at which its sandbox may leave placeholders. */
  placeholders: readonly string[];
}

/** What a host has printed so far. */
export interface HostStream {
  lines: LineReader;
  /** How the host says that the turn ended. Exit codes are not trusted for this. */
  ending: TurnEnding | null;
}

/** The time of an event, in milliseconds. An event is still read if it has none, or one that is not ISO 8601 text. */
export const timestamp: z.ZodMiniType<number | undefined> = z.optional(
  z.pipe(
    z.unknown(),
    z.transform((value) => (typeof value === 'string' && Date.parse(value)) || undefined),
  ),
);

export interface HostSession {
  command: readonly [string, ...string[]];
  env?: NodeJS.ProcessEnv;
  stream: HostStream;
  /** Runs the host's process. Default: with no sandbox of goalseal's. */
  start?: typeof runProcess;
}

/** Runs one session of a host, with the briefing on stdin. */
export async function runHost(
  host: Host,
  { root, choice }: AgentSetting,
  turn: Turn,
  { command, env, stream, start = runProcess }: HostSession,
): Promise<TurnEnding> {
  const stderr = new BoundedOutput(1024);
  // npm cannot install without a cache that it may write to, and the user's is outside the sandbox.
  const cache = choice.network && !choice.bypass ? { npm_config_cache: join(turn.scratch, 'npm-cache') } : {};
  const exit = await withoutPlaceholders(root, host.placeholders, () =>
    start({
      command,
      cwd: root,
      env: { ...turn.env, ...cache, ...env },
      input: turn.briefing,
      signal: turn.signal,
      onOutput: (chunk: Buffer, from: Stream): void => (from === 'stdout' ? stream.lines : stderr).add(chunk),
    }),
  );
  stream.lines.end();
  if (exit.kind === 'aborted') return { kind: 'cut' };
  const ending = stream.ending ?? {
    kind: 'failed',
    message: `It gave no result (${describe(exit)}). ${lastBytes(redactSecrets(stderr.text(), turn.env), 400)}`,
  };
  if (!('message' in ending)) return ending;
  return { ...ending, message: `${host.title}: ${oneLine(redactSecrets(ending.message, turn.env), 500)}` };
}

/** Most hosts give the cause of a failure only as text. */
const RATE_LIMIT =
  /^429\b|(status|code)"?:? ?429|hit your usage limit|rate limit (reached|exceeded)|quota (exceeded|increase)|exhausted your/i;

export function failureFrom(message: string): TurnEnding {
  return RATE_LIMIT.test(message) ? { kind: 'rate_limited', message, until: null } : { kind: 'failed', message };
}

export function toolActivity(name: string, input: Record<string, unknown>): string {
  const { command, file_path, filePath, path, pattern, description } = input;
  const subject = [command, file_path, filePath, pattern, path, description].find((one) => typeof one === 'string');
  return `${name} ${subject ?? ''}`;
}

function describe(exit: ProcessEnding): string {
  if (exit.kind === 'exited') return `exit code ${exit.code}`;
  if (exit.kind === 'signalled') return exit.signal;
  return exit.kind === 'unstartable' ? exit.cause : exit.kind;
}

/** What applies where the host's sandbox works, unless the user has turned it off. */
export function isolationUnder({ title }: Host, { bypass, network }: AgentChoice): Isolation {
  if (bypass) {
    const summary = `No sandbox (--bypass): ${title} runs with your rights, and its own push or deploy is not blocked.`;
    return { sandboxed: false, outwardBlocked: false, summary };
  }
  const outward = network
    ? 'the network is open (--network), so its own push or deploy is not blocked'
    : 'there is no network, so its own push or deploy is blocked';
  return {
    sandboxed: true,
    outwardBlocked: !network,
    summary: `${title}'s sandbox: commands write only to the project and a temporary folder; ${outward}.`,
  };
}
