import { join } from 'node:path';
import * as z from 'zod/mini';
import type { LineReader } from '../../process/output.ts';
import type { Turn } from '../agent.ts';
import { jsonLines, namesIn, readOn } from '../json-lines.ts';

const rowSchema = z.object({ id: z.string(), tokens: z.object({ total: z.number() }) });

/** Gemini CLI prints its usage only at the end, but writes each call to its session file as it goes. */
export class ChatLog {
  tokens = 0;
  #path: string | undefined;
  #offset = 0;
  /** A call's row is written again each time that one of its tools moves on. */
  readonly #calls = new Set<string>();
  readonly #lines: LineReader = jsonLines(rowSchema, ({ id, tokens }) => {
    if (this.#calls.has(id)) return;
    this.#calls.add(id);
    this.tokens += tokens.total;
    this.turn.onSpend({ tokens: this.tokens, microUsd: null });
  });

  constructor(
    private readonly folder: string,
    private readonly session: string,
    private readonly turn: Pick<Turn, 'onSpend'>,
  ) {}

  read(): void {
    this.#path ??= this.#find();
    if (this.#path) this.#offset = readOn(this.#path, this.#lines, this.#offset);
  }

  #find(): string | undefined {
    const projects = join(this.folder, 'tmp');
    return namesIn(projects)
      .map((name) => join(projects, name, 'chats'))
      .flatMap((chats) => namesIn(chats).map((name) => join(chats, name)))
      .find((path) => path.endsWith(`-${this.session.slice(0, 8)}.jsonl`));
  }
}
