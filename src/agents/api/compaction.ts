import type { ModelMessage } from 'ai';
import { fill, tagged } from '../../goal/markup.ts';
import { byteLength, firstBytes } from '../../goal/text.ts';
import type { Toolbox } from '../toolbox.ts';
import { callModel, type Line } from './call.ts';
import type { Terms } from './prices.ts';
import compacted from './prompts/compacted.md';
import reattached from './prompts/reattached.md';
import summarise from './prompts/summarise.md';
import { type Exchange, likelyTokensOf, type Transcript } from './transcript.ts';

/** A larger window is not filled: every call pays for all of it, and some prices double beyond this. */
const LARGEST_WINDOW_TOKENS = 200_000;
const MAX_SUMMARY_BYTES = 8000;

/** The size at which a conversation is compacted. The margin is for the error of an estimate. */
export function roomOf({ contextTokens, maxOutputTokens }: Terms): number {
  const window = Math.min(contextTokens, LARGEST_WINDOW_TOKENS);
  return Math.floor(window * 0.85) - Math.min(maxOutputTokens, window / 4);
}

export interface Compaction {
  line: Line;
  transcript: Transcript;
  store: Toolbox['store'];
  /** The plan as it stands. */
  openSteps: string;
  /** The provider has refused the conversation as too long, so it cannot be asked for a summary of it either. */
  overflowed: boolean;
}

/** Keeps the task, a summary and the recent exchanges, stores the rest, and ends with the criteria and the plan. */
export async function compact({ line, transcript, store, openSteps, overflowed }: Compaction): Promise<void> {
  line.onActivity('Compacting the conversation');
  const room = Math.min(roomOf(line.model), transcript.likelyTokens);
  const fresh = overflowed ? '' : await summaryOf(line, transcript);
  const exchanges = transcript.exchanges.map((exchange) => exchange.flatMap(withoutReasoning));
  const recent = recentOf(exchanges, room);
  const dropped = exchanges.slice(0, exchanges.length - recent.length).flat();
  // The earlier summary names the record before it, so all that was ever dropped can be reached.
  const { id } = store([transcript.summary, ...dropped.map(written)].join('\n\n'));
  const earlier = transcript.summary.match(/(?<=<goal-summary>\n).*(?=\n<\/goal-summary>)/s)?.[0];
  const summary = firstBytes(fresh || earlier || 'None could be made.', Math.min(MAX_SUMMARY_BYTES, room / 2));
  transcript.restart(fill(compacted, { id, summary: tagged('summary', summary) }), recent);
  // Outside text cannot imitate these tags.
  const criteria = transcript.task.match(/<goal-criteria>\n.*?\n<\/goal-criteria>/s)?.[0] ?? '';
  transcript.add({ role: 'user', content: fill(reattached, { criteria, plan: openSteps }) });
}

// Asked at the end of the same conversation, with the same tools, so that all before it comes from the cache.
async function summaryOf(line: Line, { messages, mostTokens }: Transcript): Promise<string> {
  const request = [...messages, { role: 'user', content: summarise } as const];
  const reply = await callModel(line, request, mostTokens + byteLength(summarise));
  return reply === 'too_long' ? '' : reply.text.trim();
}

/** The newest exchanges that fit a quarter of the room. The very last may take half, since it has not been acted on. */
function recentOf(exchanges: Exchange[], room: number): Exchange[] {
  const recent: Exchange[] = [];
  let tokens = 0;
  for (const exchange of exchanges.toReversed()) {
    tokens += likelyTokensOf(exchange);
    if (tokens > room / (recent.length === 0 ? 2 : 4)) break;
    recent.unshift(exchange);
  }
  return recent;
}

/** Reasoning is signed for the conversation before it, which is about to change. OpenAI ties its item ids to it. */
function withoutReasoning(message: ModelMessage): ModelMessage | [] {
  if (message.role !== 'assistant' || typeof message.content === 'string') return message;
  const content = message.content.flatMap((part) => {
    if (part.type !== 'text' && part.type !== 'tool-call') return [];
    const { openai: _, ...providerOptions } = part.providerOptions ?? {};
    return { ...part, providerOptions };
  });
  return content.length > 0 ? { ...message, content } : [];
}

function written({ role, content }: ModelMessage): string {
  if (typeof content === 'string') return `[${role}]\n${content}`;
  const parts = content.map((part) => {
    if (part.type === 'tool-call') return `${part.toolName} ${JSON.stringify(part.input)}`;
    if (part.type === 'tool-result') return 'value' in part.output ? part.output.value : '';
    return 'text' in part ? part.text : '';
  });
  return `[${role}]\n${parts.join('\n')}`;
}
