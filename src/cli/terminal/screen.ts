import { createLogUpdate } from 'log-update';
import { harmless, say } from './output.ts';

/** Lines at the bottom of a terminal that are drawn again and again. */
export class Screen {
  readonly #update = createLogUpdate(process.stderr, { showCursor: true });
  #timer: NodeJS.Timeout | undefined;

  /** Only the first call counts. */
  animate(frameMs: number, frame: () => string): void {
    this.#timer ??= setInterval(() => {
      const text = frame();
      if (text) this.#update(harmless(text));
      else this.#update.clear();
    }, frameMs);
  }

  /** `text` scrolls away above the live lines. The terminal wraps it, so that a command in it can be copied whole. */
  keep(text: string): void {
    if (text) this.#update.clear();
    say(text);
  }

  close(): void {
    clearInterval(this.#timer);
    this.#update.clear();
  }
}
