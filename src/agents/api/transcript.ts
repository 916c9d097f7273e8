import type { ModelMessage } from 'ai';
import { byteLength } from '../../goal/text.ts';
import type { Reply } from './call.ts';

/** What a provider may add around the prompt, such as its own instructions on tools. */
const FRAME_TOKENS = 1000;
const USUAL_BYTES_PER_TOKEN = 3;

/** An answer with what came back to it. It is kept or dropped whole, so no tool result is ever left without its call. */
export type Exchange = ModelMessage[];

/** A conversation that only grows at its end between compactions, and what is known of its size. */
export class Transcript {
  /** What the last compaction made of the exchanges that it dropped. */
  summary = '';
  #opening: ModelMessage[];
  #exchanges: Exchange[] = [];
  /** What the provider has counted so far, and the bytes that were added after that. */
  #counted = FRAME_TOKENS;
  #addedBytes: number;

  /** `prefixBytes` is the size of the system prompt and the tools. */
  constructor(
    readonly task: string,
    private readonly prefixBytes: number,
  ) {
    this.#opening = [{ role: 'user', content: task }];
    this.#addedBytes = prefixBytes + bytesOf(this.#opening);
  }

  get messages(): ModelMessage[] {
    return [...this.#opening, ...this.#exchanges.flat()];
  }

  get exchanges(): readonly Exchange[] {
    return this.#exchanges;
  }

  /** For a cap: no tokenizer makes more than a token of a byte. */
  get mostTokens(): number {
    return this.#counted + this.#addedBytes;
  }

  get likelyTokens(): number {
    return this.#counted + this.#addedBytes / USUAL_BYTES_PER_TOKEN;
  }

  /** A task can be so long that there is no room left after a compaction either. Then one must be worth its call. */
  hasOutgrown(roomTokens: number): boolean {
    return this.likelyTokens > roomTokens && this.likelyTokens - this.#openingTokens > roomTokens / 2;
  }

  get #openingTokens(): number {
    return FRAME_TOKENS + this.prefixBytes / USUAL_BYTES_PER_TOKEN + likelyTokensOf(this.#opening);
  }

  addReply({ message, usage }: Reply): void {
    this.#exchanges.push(message ? [message] : []);
    this.#counted = usage.input + usage.output;
    // Each provider frames an answer anew when it comes back as input.
    this.#addedBytes = 200;
  }

  add(message: ModelMessage): void {
    (this.#exchanges.at(-1) ?? this.#opening).push(message);
    this.#addedBytes += bytesOf([message]);
  }

  /** Starts again from the task, a summary of what is dropped, and `recent`. */
  restart(summary: string, recent: Exchange[]): void {
    this.#opening = [{ role: 'user', content: `${this.task}\n\n${summary}` }];
    this.summary = summary;
    this.#exchanges = recent;
    this.#counted = FRAME_TOKENS;
    this.#addedBytes = this.prefixBytes + bytesOf(this.messages);
  }
}

function bytesOf(messages: ModelMessage[]): number {
  return byteLength(JSON.stringify(messages));
}

export function likelyTokensOf(messages: ModelMessage[]): number {
  return bytesOf(messages) / USUAL_BYTES_PER_TOKEN;
}
