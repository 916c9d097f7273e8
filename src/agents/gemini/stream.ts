import * as z from 'zod/mini';
import type { TurnEnding } from '../../goal/state/turn.ts';
import { lastBytes } from '../../goal/text.ts';
import type { LineReader } from '../../process/output.ts';
import type { Turn } from '../agent.ts';
import { failureFrom, type HostStream, timestamp, toolActivity } from '../host.ts';
import { jsonLines } from '../json-lines.ts';

const SAID_BYTES = 4096;

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message'), role: z.literal('assistant'), content: z.string() }),
  z.object({
    type: z.literal('tool_use'),
    timestamp,
    tool_id: z.optional(z.string()),
    tool_name: z.string(),
    parameters: z.looseObject({}),
  }),
  z.object({ type: z.literal('tool_result'), timestamp, tool_id: z.string() }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({
    type: z.literal('result'),
    status: z.string(),
    error: z.optional(z.object({ message: z.string() })),
    stats: z.optional(z.object({ total_tokens: z.number() })),
  }),
]);

/** Reads `gemini --output-format stream-json`. */
export class GeminiStream implements HostStream {
  readonly lines: LineReader = jsonLines(eventSchema, (event) => this.#take(event));
  ending: TurnEnding | null = null;
  said = '';
  /** Known only at the end. It includes routing, compaction and sub-agents. */
  tokens: number | null = null;
  /** Text comes in pieces, until a tool is called. */
  #saying = '';
  #complaint = 'It reported an error.';

  constructor(private readonly turn: Pick<Turn, 'onActivity' | 'tools'>) {}

  #take(event: z.output<typeof eventSchema>): void {
    switch (event.type) {
      case 'message':
        this.#saying = lastBytes(this.#saying + event.content, SAID_BYTES);
        this.said = this.#saying;
        this.turn.onActivity(this.said);
        break;
      case 'tool_use':
        this.#saying = '';
        this.turn.onActivity(toolActivity(event.tool_name, event.parameters));
        this.turn.tools?.onStart(event.tool_id ?? '', event.tool_name, event.parameters, event.timestamp);
        break;
      case 'tool_result':
        this.turn.tools?.onFinish(event.tool_id, event.timestamp);
        break;
      // Warnings are told this way too, so it ends nothing.
      case 'error':
        this.#complaint = event.message;
        this.turn.onActivity(event.message);
        break;
      case 'result':
        this.tokens = event.stats?.total_tokens ?? null;
        this.ending =
          event.status === 'success' ? { kind: 'finished' } : failureFrom(event.error?.message ?? this.#complaint);
    }
  }
}
