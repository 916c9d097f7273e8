import * as z from 'zod/mini';
import type { TurnEnding } from '../../goal/state/turn.ts';
import type { LineReader } from '../../process/output.ts';
import type { Turn } from '../agent.ts';
import { failureFrom, type HostStream } from '../host.ts';
import { jsonLines } from '../json-lines.ts';

/** The input count includes cached tokens, and the output count reasoning. */
export const tokenUsage = z.pipe(
  z.object({ input_tokens: z.number(), output_tokens: z.number() }),
  z.transform((usage) => usage.input_tokens + usage.output_tokens),
);

const id = z.optional(z.string());

const item = z.discriminatedUnion('type', [
  z.object({ type: z.literal('agent_message'), text: z.string() }),
  z.object({ type: z.literal('command_execution'), id, command: z.string() }),
  z.object({ type: z.literal('file_change'), id, changes: z.array(z.object({ path: z.string() })) }),
  z.object({ type: z.literal('collab_tool_call'), id, tool: z.string() }),
  z.object({ type: z.literal('mcp_tool_call'), id, tool: z.string() }),
]);

const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('thread.started'), thread_id: z.string() }),
  z.object({ type: z.enum(['item.started', 'item.completed']), item }),
  z.object({ type: z.literal('error'), message: z.string() }),
  z.object({ type: z.literal('turn.completed'), usage: tokenUsage }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
]);

/** Reads `codex exec --json`. */
export class CodexStream implements HostStream {
  readonly lines: LineReader = jsonLines(eventSchema, (event) => this.#take(event));
  ending: TurnEnding | null = null;
  thread: string | null = null;
  said = '';
  /** Known only when the turn completes, and without sub-agents. */
  tokens = 0;

  constructor(private readonly turn: Pick<Turn, 'onActivity' | 'tools'>) {}

  #take(event: z.output<typeof eventSchema>): void {
    switch (event.type) {
      case 'thread.started':
        this.thread = event.thread_id;
        break;
      case 'item.started':
      case 'item.completed':
        if (event.item.type === 'agent_message') this.said = event.item.text;
        for (const [index, { tool, input }] of listToolCalls(event.item).entries()) {
          const callId = `${'id' in event.item && event.item.id} ${index}`;
          if (event.type === 'item.started') this.turn.tools?.onStart(callId, tool, input);
          else this.turn.tools?.onResult(callId, tool, input);
        }
        this.turn.onActivity(activityOf(event.item));
        break;
      // Retries are told this way too, so it ends nothing.
      case 'error':
        this.turn.onActivity(event.message);
        break;
      case 'turn.completed':
        this.tokens = event.usage;
        this.ending = { kind: 'finished' };
        break;
      case 'turn.failed':
        this.ending = failureFrom(event.error.message);
    }
  }
}

function listToolCalls(reported: z.output<typeof item>): { tool: string; input: Record<string, unknown> }[] {
  switch (reported.type) {
    case 'agent_message':
      return [];
    case 'command_execution':
      return [{ tool: 'shell', input: { command: reported.command } }];
    case 'file_change':
      return reported.changes.map(({ path }) => ({ tool: 'write', input: { path } }));
    // A sub-agent's calls are not in the stream.
    case 'collab_tool_call':
      return [{ tool: 'spawn_agent', input: {} }];
    case 'mcp_tool_call':
      return [{ tool: `mcp ${reported.tool}`, input: {} }];
  }
}

function activityOf(done: z.output<typeof item>): string {
  switch (done.type) {
    case 'agent_message':
      return done.text;
    case 'command_execution':
      return `Run ${done.command.replace(/^\S+ -l?c /, '')}`;
    case 'file_change':
      return `Edit ${done.changes.map(({ path }) => path).join(', ')}`;
    case 'collab_tool_call':
    case 'mcp_tool_call':
      return done.tool;
  }
}
