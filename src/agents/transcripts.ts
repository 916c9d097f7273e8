import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Meter } from '../ledger/conversations.ts';
import { lastLinesOf, parsed } from '../ledger/small-files.ts';

// This runs in a hook before each tool call, so rows are read without a schema library.

const MOST_READ_BYTES = 64 * 1024 * 1024;
const OUTCOMES_READ_BYTES = 8 * 1024 * 1024;
const WORTH_PARSING = /"usage"|"tokens"|turn_aborted|Request interrupted by user/;

/** Where a host shows what a conversation has used. */
export interface Gauge {
  host: string;
  transcript?: string;
  /** A running total of uncached input and output. */
  tokens?: number;
}

interface Call {
  id: string;
  fresh: number;
  cached: number;
}

type Counts = Record<string, number | undefined>;

interface Row {
  type?: string;
  id?: string;
  tokens?: Counts;
  message?: { id?: string; usage?: Counts; content?: string | { text?: string }[] };
  payload?: {
    type?: string;
    thread_id?: string;
    response_id?: string;
    usage?: Counts;
    item?: { id?: string; exit_code?: number };
  };
}

const sum = (...counts: unknown[]): number => counts.reduce<number>((all, one) => all + (Number(one) || 0), 0);

const CALL_IN: Record<string, (row: Row, path: string) => Call | undefined> = {
  claude: ({ type, message: { id = '', usage } = {} }) =>
    type === 'assistant' && usage
      ? {
          id,
          fresh: sum(usage.input_tokens, usage.cache_creation_input_tokens, usage.output_tokens),
          cached: sum(usage.cache_read_input_tokens),
        }
      : undefined,
  // A forked agent's file repeats its parent's calls, under the parent's thread.
  codex: ({ type, payload: { response_id: id = '', thread_id = '', usage } = {} }, path) =>
    type === 'token_usage_record' && usage && path.includes(thread_id)
      ? {
          id,
          fresh: sum(usage.input_tokens, usage.output_tokens) - sum(usage.cached_input_tokens),
          cached: sum(usage.cached_input_tokens),
        }
      : undefined,
  gemini: ({ type, id = '', tokens }) =>
    type === 'gemini' && tokens
      ? {
          id,
          fresh: sum(tokens.input, tokens.output, tokens.thoughts) - sum(tokens.cached),
          cached: sum(tokens.cached),
        }
      : undefined,
};

/** A meter that passes over all that was used before now. */
export function startMeter(gauge: Gauge): Meter {
  const files = Object.fromEntries(pathsOf(gauge).map((path) => [path, { offset: sizeOf(path) }]));
  return { files, total: gauge.tokens, fresh: isMetered(gauge) ? 0 : null, cached: 0 };
}

export function isMetered({ host, transcript, tokens }: Gauge): boolean {
  return tokens !== undefined || (Boolean(transcript) && Object.hasOwn(CALL_IN, host));
}

/** Adds what the host has written since `meter` was last read. */
export function readMeter(gauge: Gauge, meter: Meter): Meter {
  if (gauge.tokens !== undefined) {
    const used = Math.max(0, gauge.tokens - (meter.total ?? gauge.tokens));
    return { ...meter, total: gauge.tokens, fresh: (meter.fresh ?? 0) + used };
  }
  const next = { ...meter, files: { ...meter.files } };
  for (const path of new Set([...Object.keys(meter.files), ...pathsOf(gauge)])) {
    let file = meter.files[path] ?? { offset: 0 };
    const { lines, offset } = wholeLinesAfter(path, file.offset);
    for (const row of lines.flatMap((line) => (WORTH_PARSING.test(line) && parsed<Row>(line)) || [])) {
      const call = CALL_IN[gauge.host]?.({ ...row, message: row.message ?? {}, payload: row.payload ?? {} }, path);
      if (isInterruption(row) && path === gauge.transcript) next.interrupted = true;
      if (!call) continue;
      // One call may fill several rows, each with its usage so far.
      const counted = file.id === call.id ? file : undefined;
      next.fresh = (next.fresh ?? 0) + call.fresh - (counted?.fresh ?? 0);
      next.cached += call.cached - (counted?.cached ?? 0);
      file = { ...file, ...call };
    }
    next.files[path] = { ...file, offset };
  }
  return next;
}

/** Whether commands succeeded, by call. Codex tells a hook no exit code, but its own record has them. */
export function outcomesIn({ host, transcript }: Gauge): Map<string, boolean> {
  const lines = host === 'codex' && transcript ? lastLinesOf(transcript, OUTCOMES_READ_BYTES) : [];
  return new Map(
    lines.flatMap((line) => {
      const { id, exit_code } = (line.includes('"exit_code"') && parsed<Row>(line)?.payload?.item) || {};
      return id && typeof exit_code === 'number' ? [[id, exit_code === 0] as const] : [];
    }),
  );
}

function isInterruption({ type, message, payload }: Row): boolean {
  const content = type === 'user' ? message?.content : undefined;
  const text = Array.isArray(content) ? content[0]?.text : content;
  return (
    payload?.type === 'turn_aborted' || (typeof text === 'string' && text.startsWith('[Request interrupted by user'))
  );
}

function pathsOf(gauge: Gauge): string[] {
  const { host, transcript } = gauge;
  if (!transcript || !isMetered(gauge)) return [];
  const folder = join(transcript.replace(/\.jsonl$/, ''), 'subagents');
  const names = host === 'claude' && existsSync(folder) ? readdirSync(folder) : [];
  return [transcript, ...names.flatMap((name) => (name.endsWith('.jsonl') ? join(folder, name) : []))];
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

function wholeLinesAfter(path: string, offset: number): { lines: string[]; offset: number } {
  const unread = Math.min(sizeOf(path) - offset, MOST_READ_BYTES);
  if (unread <= 0) return { lines: [], offset };
  const file = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(unread);
    const read = buffer.subarray(0, readSync(file, buffer, { position: offset }));
    const end = read.lastIndexOf(10) + 1 || (unread === MOST_READ_BYTES ? unread : 0);
    return { lines: read.toString('utf8', 0, end).split('\n'), offset: offset + end };
  } finally {
    closeSync(file);
  }
}
