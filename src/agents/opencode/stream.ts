import * as z from 'zod/mini';
import type { TurnEnding } from '../../goal/state/turn.ts';
import type { LineReader } from '../../process/output.ts';
import type { Turn } from '../agent.ts';
import { failureFrom, type HostStream, toolActivity } from '../host.ts';
import { jsonLines } from '../json-lines.ts';
import { CallMeter } from '../meter.ts';

const OPEN_STEP = 'open step';

const count = z.number();

/** None of these counts includes another. */
const tokens = z.pipe(
  z.object({ input: count, output: count, reasoning: count, cache: z.object({ read: count, write: count }) }),
  z.transform(({ input, output, reasoning, cache }) => input + output + reasoning + cache.read + cache.write),
);

const error = z.object({
  name: z.string(),
  data: z.optional(z.object({ message: z.optional(z.string()), statusCode: z.optional(count) })),
});

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start') }),
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({
    type: z.literal('tool_use'),
    part: z.object({
      tool: z.string(),
      callID: z.optional(z.string()),
      state: z.object({
        input: z.looseObject({}),
        time: z.optional(z.object({ start: count, end: z.optional(count) })),
      }),
    }),
  }),
  z.object({ type: z.literal('step_finish'), part: z.object({ reason: z.string(), tokens, cost: count }) }),
  z.object({ type: z.literal('error'), error }),
]);

/** Reads `opencode run --format json`, which has no closing event: a turn ends with a step that calls no tool. */
export class OpenCodeStream implements HostStream {
  readonly lines: LineReader = jsonLines(eventSchema, (event) => this.#take(event));
  readonly meter: CallMeter;
  ending: TurnEnding | null = null;
  said = '';

  constructor(private readonly turn: Pick<Turn, 'onActivity' | 'onSpend' | 'tools'>) {
    this.meter = new CallMeter(turn);
  }

  #take(event: z.output<typeof eventSchema>): void {
    switch (event.type) {
      case 'step_start':
        this.ending = null;
        // A call is reported only when it has finished, so until its step ends any may be running.
        this.turn.tools?.onStart(OPEN_STEP, 'step', {});
        break;
      case 'text':
        this.said = event.part.text;
        this.turn.onActivity(this.said);
        break;
      case 'tool_use': {
        const { tool, callID: id = '', state } = event.part;
        this.turn.onActivity(toolActivity(tool, state.input));
        if (state.time) this.turn.tools?.onStart(id, tool, state.input, state.time.start);
        if (state.time?.end) this.turn.tools?.onFinish(id, state.time.end);
        else this.turn.tools?.onResult(id, tool, state.input);
        break;
      }
      case 'step_finish':
        this.turn.tools?.onCancel(OPEN_STEP);
        this.meter.add(event.part.tokens, event.part.cost);
        if (event.part.reason !== 'tool-calls') this.ending ??= { kind: 'finished' };
        break;
      case 'error': {
        const { name, data } = event.error;
        this.ending = failureFrom(`${data?.statusCode ?? name}: ${data?.message ?? 'no message'}`);
      }
    }
  }
}
