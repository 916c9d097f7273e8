import { asRefusal } from '../goal/refusal.ts';
import type { Board, BoardNews } from '../operations/dashboard/board.ts';

const POLL_MS = 25;

/** One line of the stream. The first holds every goal. */
export type LiveLine = (BoardNews & { here?: Board['here'] }) | { error: { message: string; next: string } };

/** Tells every open page what changes on the board. With no page open it does nothing. */
export class Live {
  readonly #listeners = new Set<(line: LiveLine) => void>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly board: Board) {}

  /** Lines of JSON, until the reader goes away or the ledger cannot be read. */
  stream(): ReadableStream<Uint8Array> {
    this.catchUp();
    let listener: (line: LiveLine) => void;
    return new ReadableStream({
      start: (controller): void => {
        listener = (line): void => {
          controller.enqueue(Buffer.from(`${JSON.stringify(line)}\n`));
          if (!('error' in line)) return;
          this.#drop(listener);
          controller.close();
        };
        listener({ changed: this.board.cards, removed: [], here: this.board.here });
        this.#listeners.add(listener);
        this.#timer ??= setInterval(() => this.#poll(), POLL_MS).unref();
      },
      cancel: (): void => this.#drop(listener),
    });
  }

  catchUp(): void {
    const news = this.board.refresh();
    if (news.changed.length + news.removed.length > 0) this.#tell(news);
  }

  #poll(): void {
    try {
      this.catchUp();
    } catch (error) {
      const { message, next } = asRefusal(error);
      this.#tell({ error: { message, next } });
    }
  }

  #tell(line: LiveLine): void {
    for (const listener of this.#listeners) listener(line);
  }

  #drop(listener: (line: LiveLine) => void): void {
    this.#listeners.delete(listener);
    if (this.#listeners.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
