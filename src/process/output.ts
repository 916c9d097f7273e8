import { formatCount } from '../goal/units.ts';

/** Keeps the start and the end of a stream, in memory that does not grow with its length. */
export class BoundedOutput {
  #buffer: Buffer = Buffer.alloc(0);
  #total = 0;

  /** `half` bytes are kept of each end. */
  constructor(private readonly half: number) {}

  add(chunk: Buffer): void {
    const { half } = this;
    if (this.#total === 0) this.#buffer = Buffer.allocUnsafe(2 * half);
    // The first half fills once; the second is a ring.
    for (let from = 0; from < chunk.length; ) {
      const copied = chunk.copy(this.#buffer, this.#position(), from);
      from += copied;
      this.#total += copied;
    }
  }

  text(): string {
    const { half } = this;
    const dropped = this.#total - 2 * half;
    if (dropped <= 0) return this.#buffer.toString('utf8', 0, this.#total);
    const end = Buffer.concat([this.#buffer.subarray(this.#position()), this.#buffer.subarray(half, this.#position())]);
    return `${this.#buffer.toString('utf8', 0, half)}\n[${formatCount(dropped)} bytes left out]\n${end}`;
  }

  #position(): number {
    return this.#total < this.half ? this.#total : this.half + (this.#total % this.half);
  }
}

const MAX_LAST_LINE_BYTES = 4096;

/** The last line of `chunk` that is not blank. A long line loses its end, so that what is shown of it can be redacted. */
export function getLastLine(chunk: Buffer): string {
  const end = chunk.findLastIndex((byte) => byte > 0x20) + 1;
  const start = end === 0 ? 0 : chunk.lastIndexOf(10, end - 1) + 1;
  return chunk.toString('utf8', start, Math.min(end, start + MAX_LAST_LINE_BYTES));
}

/** Turns chunks into lines. A line longer than `maxBytes` is dropped, so that memory stays bounded. */
export class LineReader {
  #pending: Buffer[] = [];
  #pendingBytes = 0;

  constructor(
    private readonly maxBytes: number,
    private readonly onLine: (line: string) => void,
  ) {}

  add(chunk: Buffer): void {
    let from = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, from)) {
      this.#hold(chunk.subarray(from, end));
      this.end();
      from = end + 1;
    }
    this.#hold(chunk.subarray(from));
  }

  /** Ends the current line. Call it once more when the stream closes. */
  end(): void {
    if (this.#pendingBytes > 0 && this.#pendingBytes <= this.maxBytes)
      this.onLine(Buffer.concat(this.#pending).toString());
    this.#pending = [];
    this.#pendingBytes = 0;
  }

  #hold(part: Buffer): void {
    this.#pendingBytes += part.length;
    if (this.#pendingBytes <= this.maxBytes) this.#pending.push(part);
  }
}
