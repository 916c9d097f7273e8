import { jsonSchema, type ToolResultPart, type ToolSet, zodSchema } from 'ai';
import { messageOf, Refusal } from '../../goal/refusal.ts';
import { byteLength } from '../../goal/text.ts';
import type { AgentTool, Toolbox } from '../toolbox.ts';
import { type Call, callModel, type Line, type Reply } from './call.ts';
import { compact, roomOf } from './compaction.ts';
import type { SecretPlaceholders } from './secret-placeholders.ts';
import { Transcript } from './transcript.ts';
import { TurnOver } from './turn-over.ts';

const MAX_ACTIVITY_LENGTH = 4096;
const CUT_SHORT = 'Your answer reached the limit on output and was cut off. Go on, in smaller pieces.';

/** What sets one agent apart from another. */
export interface Role {
  task: string;
  tools: readonly AgentTool[];
  /** Takes what has arrived since the last call. */
  mail(): string[];
  openSteps(): string;
  /** Whether a tool has ended the conversation. */
  isOver(): boolean;
  /** Asked when the model calls no tool: what it has still to hear, or nothing to let it end. */
  beforeEnding(): Promise<string[]>;
}

/** Calls the model and runs its tools until it is done. Gives its last words, or throws `TurnOver` or the abort. */
export async function converse(
  base: Omit<Line, 'tools'>,
  role: Role,
  toolbox: Toolbox,
  placeholders: SecretPlaceholders,
): Promise<string> {
  const { tools, bytes } = await offer(role.tools, base);
  const line = { ...base, tools };
  const transcript = new Transcript(role.task, bytes + byteLength(line.system));
  const hear = (texts: string[]): void => {
    if (texts.length > 0) transcript.add({ role: 'user', content: texts.join('\n\n') });
  };
  const shrink = (overflowed: boolean): Promise<void> =>
    compact({ line, transcript, overflowed, store: toolbox.store, openSteps: role.openSteps() });
  const ask = (): ReturnType<typeof callModel> => callModel(line, transcript.messages, transcript.mostTokens);

  for (;;) {
    if (transcript.hasOutgrown(roomOf(line.model))) await shrink(false);
    hear(role.mail());
    let reply = await ask();
    if (reply === 'too_long' && transcript.exchanges.length > 0) reply = await shrink(true).then(ask);
    if (reply === 'too_long') {
      const message = `${line.model.id} refuses even the shortest conversation as too long. It needs a larger context.`;
      throw new TurnOver({ kind: 'failed', message });
    }
    transcript.addReply(reply);
    if (reply.text.trim()) line.onActivity(reply.text);
    if (reply.calls.length > 0)
      transcript.add({ role: 'tool', content: await resultsOf(reply, line, role, toolbox, placeholders) });
    if (role.isOver()) return reply.text;
    const news = reply.cutShort ? [CUT_SHORT] : reply.calls.length > 0 ? null : await role.beforeEnding();
    if (news?.length === 0) return reply.text;
    hear(news ?? []);
  }
}

async function offer(tools: Role['tools'], { model }: Pick<Line, 'model'>): Promise<{ tools: ToolSet; bytes: number }> {
  const strict = model.provider.strictByDefault ? false : undefined;
  const offered: ToolSet = {};
  let bytes = 0;
  for (const { name, description, input } of tools) {
    const { validate, jsonSchema: described } = zodSchema(input);
    // These parts cost tokens in every call, and tell a model nothing.
    const text = JSON.stringify(await described, (key, value) =>
      key === '$schema' || value === Number.MIN_SAFE_INTEGER || value === Number.MAX_SAFE_INTEGER ? undefined : value,
    );
    offered[name] = { description, strict, inputSchema: jsonSchema(JSON.parse(text), { validate }) };
    bytes += byteLength(name + description + text);
  }
  return { tools: offered, bytes };
}

/** In order, since a later call may rest on an earlier one. Together the results take at most half the room. */
async function resultsOf(
  { calls }: Reply,
  line: Line,
  role: Role,
  toolbox: Toolbox,
  placeholders: SecretPlaceholders,
): Promise<ToolResultPart[]> {
  const results: ToolResultPart[] = [];
  let roomBytes = roomOf(line.model) * 1.4;
  for (const call of calls) {
    line.signal.throwIfAborted();
    const { type, value } = await outputOf(call, line, role);
    const whole = line.model.withoutKey(placeholders.redactText(value)).toWellFormed() || '(nothing)';
    const fits = whole.length <= toolbox.maxResultChars && byteLength(whole) <= roomBytes;
    const shown = fits ? whole : toolbox.store(whole).preview;
    roomBytes -= byteLength(shown);
    results.push({ type: 'tool-result', toolCallId: call.id, toolName: call.name, output: { type, value: shown } });
  }
  return results;
}

async function outputOf(call: Call, line: Line, role: Role): Promise<{ type: 'text' | 'error-text'; value: string }> {
  const tool = role.tools.find(({ name }) => name === call.name);
  if (!tool || call.problem) return { type: 'error-text', value: call.problem ?? `There is no tool ${call.name}.` };
  line.onActivity(
    `${call.name} ${
      Object.values(call.input ?? {})[0]
        ?.toString()
        .slice(0, MAX_ACTIVITY_LENGTH) ?? ''
    }`,
  );
  try {
    return { type: 'text', value: await tool.run(call.input) };
  } catch (error) {
    // Such as a file that cannot be read: the model may know another way.
    return {
      type: 'error-text',
      value: error instanceof Refusal ? `${error.message} ${error.next}` : messageOf(error),
    };
  }
}
