import * as z from 'zod/mini';
import type { TurnEnding } from '../../goal/state/turn.ts';
import type { LineReader } from '../../process/output.ts';
import type { Turn } from '../agent.ts';
import { type HostStream, timestamp, toolActivity } from '../host.ts';
import { jsonLines } from '../json-lines.ts';
import { modelUsage, type Totals, totalsOf } from './totals.ts';

const COUNTS = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens', 'output_tokens'] as const;

const text = z.optional(z.string());
const usage = z.looseObject({});
const block = z.object({ text, id: text, name: text, input: z.optional(z.looseObject({})) });

const result = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  api_error_status: z.nullish(z.number()),
  result: text,
  errors: z.optional(z.array(z.string())),
  modelUsage,
});

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('assistant'),
    timestamp,
    message: z.object({ id: z.string(), usage, content: z.array(block) }),
  }),
  z.object({
    type: z.literal('user'),
    timestamp,
    message: z.object({ content: z.array(z.object({ tool_use_id: text })) }),
    tool_use_result: z.optional(z.unknown()),
  }),
  z.object({ type: z.literal('stream_event'), api_message_id: z.string(), event: z.object({ usage }) }),
  z.object({ type: z.literal('system'), subtype: z.literal('api_retry'), attempt: z.number(), error: text }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({ status: z.literal('rejected'), resetsAt: z.number() }),
  }),
  result,
]);

/** Reads `claude --print --output-format stream-json`. */
export class ClaudeStream implements HostStream {
  readonly lines: LineReader = jsonLines(eventSchema, (event) => this.#take(event));
  ending: TurnEnding | null = null;
  said = '';
  /** Seen so far. The totals replace it, since the stream leaves out compaction and most of a sub-agent's output. */
  tokens = 0;
  totals: Totals | null = null;
  #resetsAt: number | null = null;
  readonly #counted = new Map<string, number>();

  constructor(private readonly turn: Pick<Turn, 'onActivity' | 'onSpend' | 'tools'>) {}

  #take(event: z.output<typeof eventSchema>): void {
    switch (event.type) {
      case 'assistant':
        for (const part of event.message.content) this.#show(part, event.timestamp);
        this.#count(event.message.id, event.message.usage);
        break;
      case 'user': {
        // A command that runs for too long is moved to the background, and so may be a sub-agent.
        const { backgroundTaskId, isAsync } = Object(event.tool_use_result);
        if (backgroundTaskId || isAsync) break;
        for (const { tool_use_id: id } of event.message.content) if (id) this.turn.tools?.onFinish(id, event.timestamp);
        break;
      }
      case 'stream_event':
        this.#count(event.api_message_id, event.event.usage);
        break;
      case 'system':
        this.turn.onActivity(`Retrying the model (${event.error ?? 'error'}), attempt ${event.attempt}`);
        break;
      case 'rate_limit_event':
        this.#resetsAt = event.rate_limit_info.resetsAt * 1000;
        break;
      case 'result':
        this.totals = totalsOf(event.modelUsage);
        this.ending = endingOf(event, this.#resetsAt);
    }
  }

  #show({ text, id = '', name, input = {} }: z.output<typeof block>, at: number | undefined): void {
    if (name) this.turn.tools?.onStart(id, name, input, at);
    if (text) this.said = text;
    const activity = name ? toolActivity(name, input) : text;
    if (activity) this.turn.onActivity(activity);
  }

  /** A call's counts are repeated with each block of its answer, and grow as it streams. */
  #count(call: string, counts: Record<string, unknown>): void {
    const before = this.tokens;
    for (const name of COUNTS) {
      const key = `${call} ${name}`;
      const count = counts[name];
      const counted = this.#counted.get(key) ?? 0;
      if (typeof count !== 'number' || count <= counted) continue;
      this.#counted.set(key, count);
      this.tokens += count - counted;
    }
    if (this.tokens > before) this.turn.onSpend({ tokens: this.tokens, microUsd: null });
  }
}

// An API failure comes with the subtype "success", so only `is_error` tells.
function endingOf(event: z.output<typeof result>, until: number | null): TurnEnding {
  if (event.subtype === 'error_max_budget_usd') return { kind: 'cut' };
  if (!event.is_error) return { kind: 'finished' };
  const message = event.result || event.errors?.join(' ') || event.subtype;
  return event.api_error_status === 429 ? { kind: 'rate_limited', message, until } : { kind: 'failed', message };
}
