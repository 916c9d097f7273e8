import { LineReader } from '../../process/output.ts';
import type { Stream } from '../../process/run-process.ts';

const MAX_LINE_BYTES = 8 * 1024;
const MAX_KEPT_BYTES = 8 * 1024 * 1024;
const NEWLINE = 10;

/** Keeps the lines of one stream that match a multiline pattern, in bounded memory. */
export class LineSieve {
  readonly #kept: string[] = [];
  #room = MAX_KEPT_BYTES;
  readonly #reader = new LineReader(MAX_LINE_BYTES, (line) => {
    if (!this.pattern.test(line)) return;
    this.#room -= line.length;
    this.#kept.push(line.trimEnd());
  });

  constructor(
    private readonly stream: Stream,
    private readonly pattern: RegExp,
  ) {}

  add(chunk: Buffer, stream: Stream): void {
    if (stream !== this.stream || this.#room <= 0) return;
    // One search rules out a whole chunk, which is far quicker than splitting it into lines.
    const [from, to] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
    this.#reader.add(chunk.subarray(0, from));
    if (this.pattern.test(chunk.toString('utf8', from, to))) this.#reader.add(chunk.subarray(from, to));
    this.#reader.add(chunk.subarray(to));
  }

  end(): string[] {
    this.#reader.end();
    return this.#kept;
  }
}
