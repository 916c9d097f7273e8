import { lstatSync, readFileSync } from 'node:fs';
import * as z from 'zod/mini';
import type { Spend } from '../goal/state/budget.ts';
import type { AgentRequest } from '../goal/state/turn.ts';
import { oneLine } from '../goal/text.ts';
import { parseDuration, toMicroUsd } from '../goal/units.ts';

const MAX_REPORT_BYTES = 1024 * 1024;

/** A key that is missing or makes no sense is unknown. It does not spoil the others. */
function orNull<Schema extends z.ZodMiniType>(schema: Schema): z.ZodMiniCatch<z.ZodMiniNullable<Schema>> {
  return z.catch(z.nullable(schema), null);
}

const amount = z.number().check(z.gte(0), z.lte(1e12));

const STATUS_BY_STEM = { block: 'blocked', disput: 'disputed', wait: 'waiting', paus: 'pause' } as const;

function statusOf(written: string): AgentRequest['status'] | null {
  const word = written.trim().toLowerCase();
  return Object.entries(STATUS_BY_STEM).find(([stem]) => word.startsWith(stem))?.[1] ?? null;
}

const reportSchema = z.object({
  status: orNull(z.pipe(z.string(), z.transform(statusOf))),
  reason: orNull(z.string()),
  until: orNull(z.union([z.string(), amount, z.int().check(z.gte(0), z.lte(1e14))])),
  tokens: orNull(amount),
  usd: orNull(amount),
});

export interface Report {
  request: AgentRequest | null;
  spend: Spend;
  /** All of it, where it is JSON. A phase's document comes this way. */
  json: unknown;
}

/** Reads what the agent left at GOALSEAL_REPORT. A report that cannot be read may have been a plea to stop. */
export function readReport(path: string, now: number): Report {
  const { status, reason, until, tokens, usd, json } = parse(path);
  return {
    json,
    request: status && {
      status,
      reason: oneLine(reason ?? '', 1000),
      until: until === null ? null : timeOf(until, now),
    },
    spend: { tokens: tokens === null ? null : Math.ceil(tokens), microUsd: usd === null ? null : toMicroUsd(usd) },
  };
}

function parse(path: string): z.output<typeof reportSchema> & { json?: unknown } {
  const unreadable = (what: string): z.output<typeof reportSchema> =>
    reportSchema.parse({ status: 'blocked', reason: `[its report is not a JSON object] ${what}` });
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && (!stats.isFile() || stats.size > MAX_REPORT_BYTES))
    return unreadable('It is a link, a folder or over 1 MiB.');
  const text = stats ? new TextDecoder().decode(readFileSync(path)).trim() : '';
  try {
    const json = JSON.parse(text || '{}');
    return { ...reportSchema.parse(json), json };
  } catch {
    return unreadable(text);
  }
}

/** Takes an ISO 8601 time, a length of time from now, or epoch seconds or milliseconds. */
function timeOf(until: string | number, now: number): number | null {
  if (typeof until === 'number') return Math.round(until < 1e11 ? until * 1000 : until);
  const duration = parseDuration(until.slice(0, 100));
  const time = duration === null ? Date.parse(/^\d{4}-\d\d-\d\d/.test(until) ? until : '') : now + duration;
  return time < 1e14 ? time : null;
}
