import { createHash } from 'node:crypto';
import { BoundedOutput } from '../process/output.ts';
import { MAX_TEXT_BYTES } from './findings.ts';

/** Both ends of a stream of any length, and a digest that shows a change anywhere in it. */
export class Capture {
  // More than a signal keeps, so that a secret which this cut splits lies in the part that is dropped later.
  readonly #ends = new BoundedOutput(MAX_TEXT_BYTES);
  readonly #hash = createHash('sha256');
  bytes = 0;

  add(chunk: Buffer): void {
    this.#ends.add(chunk);
    this.#hash.update(chunk);
    this.bytes += chunk.length;
  }

  get text(): string {
    return this.#ends.text();
  }

  get digest(): string {
    return this.#hash.copy().digest('hex');
  }

  /** The digest, if `text` is not everything. */
  get whole(): string {
    return this.bytes > 2 * MAX_TEXT_BYTES ? this.digest : '';
  }
}
