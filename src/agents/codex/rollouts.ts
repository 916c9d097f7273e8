import { join } from 'node:path';
import * as z from 'zod/mini';
import type { LineReader } from '../../process/output.ts';
import type { Turn } from '../agent.ts';
import { timestamp } from '../host.ts';
import { hostFolders } from '../host-files.ts';
import { jsonLines, namesIn, parseJson, readOn } from '../json-lines.ts';
import { tokenUsage } from './stream.ts';

const text = z.optional(z.string());
const window = z.nullish(z.object({ used_percent: z.number(), resets_at: z.nullish(z.number()) }));

const rowSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('token_usage_record'),
    payload: z.object({ session_id: z.string(), response_id: z.string(), usage: tokenUsage }),
  }),
  z.object({
    type: z.literal('event_msg'),
    payload: z.object({ rate_limits: z.object({ primary: window, secondary: window }) }),
  }),
  z.object({
    type: z.literal('response_item'),
    timestamp,
    payload: z.object({ type: z.string(), call_id: z.string(), name: text, arguments: text, input: text }),
  }),
]);

/**
 * Follows the files in which Codex records a session, one for each agent in it. They alone show usage call by call,
 * that of sub-agents, when a usage limit lifts, and a command in which the sandbox denied something.
 */
export class Rollouts {
  tokens = 0;
  resetsAt: number | null = null;
  readonly #days = new Set<string>();
  readonly #older: ReadonlySet<string>;
  readonly #files = new Map<string, { lines: LineReader; offset: number }>();
  /** A forked agent's file may repeat its parent's calls. */
  readonly #calls = new Set<string>();

  /** Make it before the session starts, so that it can pass over all earlier files. */
  constructor(private readonly turn: Pick<Turn, 'env' | 'onSpend' | 'tools'>) {
    this.#older = new Set(this.#paths());
  }

  get foundAny(): boolean {
    return this.#files.size > 0;
  }

  read(session: string | null): void {
    if (session === null) return;
    const before = this.tokens;
    for (const path of this.#paths().filter((other) => !this.#older.has(other))) {
      const { lines, offset } = this.#files.get(path) ?? {
        lines: jsonLines(rowSchema, (row) => this.#take(row, session, path)),
        offset: 0,
      };
      this.#files.set(path, { lines, offset: readOn(path, lines, offset) });
    }
    if (this.tokens > before) this.turn.onSpend({ tokens: this.tokens, microUsd: null });
  }

  #take(row: z.output<typeof rowSchema>, session: string, path: string): void {
    const { type, payload } = row;
    if (type === 'response_item') {
      if (!path.includes(session)) return;
      const { call_id: id, name = payload.type, arguments: json = '', input } = payload;
      if (payload.type.endsWith('_output')) this.turn.tools?.onFinish(id, row.timestamp);
      else this.turn.tools?.onStart(id, name, parseJson(z.looseObject({}), json) ?? { input }, row.timestamp);
    } else if (type === 'token_usage_record') {
      if (payload.session_id !== session || this.#calls.has(payload.response_id)) return;
      this.#calls.add(payload.response_id);
      this.tokens += payload.usage;
    } else if (path.includes(session)) {
      const resets = Object.values(payload.rate_limits).flatMap((limit) =>
        limit?.resets_at && limit.used_percent >= 100 ? [limit.resets_at * 1000] : [],
      );
      this.resetsAt = resets.length > 0 ? Math.max(...resets) : null;
    }
  }

  /** Files are kept by the local day on which they began, and a turn can pass midnight. */
  #paths(): string[] {
    const now = new Date();
    const day = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0'));
    this.#days.add(join(hostFolders(this.turn.env).codex, 'sessions', ...day));
    return [...this.#days].flatMap((folder) => namesIn(folder).map((name) => join(folder, name)));
  }
}
