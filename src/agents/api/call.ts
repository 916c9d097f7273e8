import { setTimeout as sleep } from 'node:timers/promises';
import { type AssistantModelMessage, type LanguageModelUsage, type ModelMessage, streamText, type ToolSet } from 'ai';
import { messageOf } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { failureOf } from './failure.ts';
import type { Model } from './model.ts';
import type { CallUsage } from './prices.ts';
import { TurnOver } from './turn-over.ts';
import type { Wallet } from './wallet.ts';

const ATTEMPTS = 4;
const FIRST_BACKOFF_MS = 1000;
/** For a longer wait the turn ends, so that the goal waits without spending its time. */
const LONGEST_WAIT_MS = 60_000;

/** Who calls. None of it changes during a conversation, so that the provider's cache keeps serving its prefix. */
export interface Line {
  model: Model;
  system: string;
  tools: ToolSet;
  cacheKey: string;
  wallet: Wallet;
  signal: AbortSignal;
  onActivity(text: string): void;
}

export interface Call {
  id: string;
  name: string;
  input: unknown;
  /** Why it cannot be run: there is no such tool, or its arguments do not fit. */
  problem?: string;
}

export interface Reply {
  /** None if the model said nothing at all. */
  message: AssistantModelMessage | undefined;
  text: string;
  calls: Call[];
  usage: CallUsage;
  /** It reached the limit on output. */
  cutShort: boolean;
}

/** One answer of the model. Each attempt is paid for first, as if its input were `mostInput` tokens. */
export async function callModel(line: Line, messages: ModelMessage[], mostInput: number): Promise<Reply | 'too_long'> {
  const { model, wallet, signal } = line;
  for (let attempt = 1; ; attempt++) {
    signal.throwIfAborted();
    const hold = await wallet.hold(model, mostInput);
    const outcome = await stream(line, messages, hold.maxOutputTokens).catch((error: unknown) => ({ error }));
    if (!('error' in outcome)) {
      hold.settle(outcome.usage.input > 0 ? outcome.usage : 'unknown');
      if (outcome.usage.input > 0) return outcome;
      throw new TurnOver({ kind: 'failed', message: `${model.id} reported no usage, so no cap can be held.` });
    }
    const { kind, unbilled, waitMs, ...failure } = failureOf(outcome.error);
    hold.settle(unbilled ? 'unbilled' : 'unknown');
    signal.throwIfAborted();
    if (kind === 'too_long') return kind;
    const message = model.withoutKey(`${model.id}: ${failure.message}`);
    const wait = waitMs ?? FIRST_BACKOFF_MS * 2 ** (attempt - 1);
    if (kind === 'lasting' || attempt === ATTEMPTS || wait > LONGEST_WAIT_MS) {
      const until = waitMs ? Date.now() + waitMs : null;
      throw new TurnOver(kind === 'rate_limited' ? { kind, message, until } : { kind: 'failed', message });
    }
    line.onActivity(`Trying again: ${message}`);
    await sleep(wait, null, { signal });
  }
}

// Streamed, because a long answer in one piece outlasts the timeouts on the way.
async function stream(line: Line, messages: ModelMessage[], maxOutputTokens: number): Promise<Reply> {
  const { language, provider } = line.model;
  const { cacheMark } = provider;
  const result = streamText({
    model: language,
    system: { role: 'system', content: line.system, providerOptions: cacheMark },
    // The earlier mark is where the last request ended: a provider looks only a few blocks back for it.
    messages: messages.map((message, at) =>
      cacheMark && [messages.length, messages.findLastIndex(({ role }) => role === 'assistant')].includes(at + 1)
        ? { ...message, providerOptions: cacheMark }
        : message,
    ),
    tools: line.tools,
    providerOptions: provider.options?.(line.cacheKey),
    maxOutputTokens,
    maxRetries: 0,
    abortSignal: line.signal,
    onError: () => {},
  });
  const errors: unknown[] = [];
  for await (const part of result.fullStream) if (part.type === 'error') errors.push(part.error);
  line.signal.throwIfAborted();
  if (errors.length > 0) throw errors[0];
  const [step] = await result.steps;
  if (!step || (step.finishReason === 'other' && !step.rawFinishReason)) throw new Error('The answer broke off.');
  return {
    message: step.response.messages.find((message) => message.role === 'assistant'),
    text: step.text,
    calls: step.toolCalls.map(({ toolCallId: id, toolName: name, input, invalid, error }) => ({
      id,
      name,
      input,
      problem: invalid ? problemOf(error) : undefined,
    })),
    usage: usageOf(step.usage),
    cutShort: step.finishReason === 'length',
  };
}

// The library's message repeats the arguments, which may be a whole file, before it says what is wrong.
function problemOf(error: unknown): string {
  return oneLine(messageOf(error).replace(/(?:Value|Text): .*Error message:/s, ''), 600);
}

function usageOf({ inputTokens = 0, outputTokens: output = 0, inputTokenDetails }: LanguageModelUsage): CallUsage {
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  return { input: Math.max(inputTokens, cacheRead + cacheWrite), cacheRead, cacheWrite, output };
}
