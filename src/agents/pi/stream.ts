import * as z from 'zod/mini';
import type { TurnEnding } from '../../goal/state/turn.ts';
import type { LineReader } from '../../process/output.ts';
import type { Turn } from '../agent.ts';
import { failureFrom, type HostStream, toolActivity } from '../host.ts';
import { jsonLines } from '../json-lines.ts';
import { CallMeter } from '../meter.ts';

const usage = z.object({ totalTokens: z.number(), cost: z.object({ total: z.number() }) });

const message = z.object({
  role: z.literal('assistant'),
  content: z.array(z.object({ text: z.optional(z.string()) })),
  usage,
  stopReason: z.string(),
  errorMessage: z.optional(z.string()),
});

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message_end'), message }),
  z.object({
    type: z.literal('tool_execution_start'),
    toolCallId: z.optional(z.string()),
    toolName: z.string(),
    args: z.looseObject({}),
  }),
  z.object({ type: z.literal('tool_execution_end'), toolCallId: z.string() }),
  z.object({ type: z.literal('compaction_end'), result: z.object({ usage }) }),
  z.object({ type: z.literal('auto_retry_start'), attempt: z.number(), errorMessage: z.string() }),
  z.object({ type: z.literal('agent_settled') }),
]);

/** Reads `pi --mode json`. */
export class PiStream implements HostStream {
  readonly lines: LineReader = jsonLines(eventSchema, (event) => this.#take(event));
  readonly meter: CallMeter;
  ending: TurnEnding | null = null;
  said = '';
  #last: z.output<typeof message> | undefined;

  constructor(private readonly turn: Pick<Turn, 'onActivity' | 'onSpend' | 'tools'>) {
    this.meter = new CallMeter(turn);
  }

  #take(event: z.output<typeof eventSchema>): void {
    switch (event.type) {
      case 'message_end': {
        this.#last = event.message;
        const text = event.message.content.findLast((part) => part.text)?.text;
        if (text) this.turn.onActivity(text);
        this.said = text ?? this.said;
        this.meter.add(event.message.usage.totalTokens, event.message.usage.cost.total);
        break;
      }
      case 'tool_execution_start':
        this.turn.onActivity(toolActivity(event.toolName, event.args));
        this.turn.tools?.onStart(event.toolCallId ?? '', event.toolName, event.args);
        break;
      case 'tool_execution_end':
        this.turn.tools?.onFinish(event.toolCallId);
        break;
      case 'compaction_end':
        this.meter.add(event.result.usage.totalTokens, event.result.usage.cost.total);
        break;
      case 'auto_retry_start':
        this.turn.onActivity(`Retrying the model (${event.errorMessage}), attempt ${event.attempt}`);
        break;
      case 'agent_settled':
        this.ending = this.#last ? endingOf(this.#last) : null;
    }
  }
}

// pi settles, and exits with 0, after an API error too. Only its last message tells.
function endingOf({ stopReason, errorMessage }: z.output<typeof message>): TurnEnding {
  return ['error', 'aborted'].includes(stopReason) ? failureFrom(errorMessage ?? stopReason) : { kind: 'finished' };
}
