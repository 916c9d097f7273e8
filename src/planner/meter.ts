import type { Limits } from './task.ts';

/** Roughly a tenth of a millisecond of inner loops. */
const WORK_PER_LOOK = 20_000;

export class RanOut extends Error {
  constructor(readonly of: 'time' | 'memory') {
    super(`out of ${of}`);
  }
}

/** Holds a search to its limits, by throwing `RanOut`. */
export class Meter {
  private readonly deadline: number;
  private workSinceLook = 0;
  private bytes = 0;

  constructor(private readonly limits: Limits) {
    this.deadline = limits.now() + limits.ms;
  }

  work(amount: number): void {
    this.workSinceLook += amount;
    if (this.workSinceLook < WORK_PER_LOOK) return;
    this.workSinceLook = 0;
    if (this.limits.now() >= this.deadline) throw new RanOut('time');
  }

  /** A longer copy of `table`. Both count while it is made, since both are in memory. */
  grown<Table extends Int32Array | Float64Array>(table: Table, length: number): Table {
    const bytes = length * table.BYTES_PER_ELEMENT;
    // Tables point into each other with 32-bit numbers.
    if (this.bytes + bytes > this.limits.bytes || length >= 2 ** 31) throw new RanOut('memory');
    const longer = new (table.constructor as new (length: number) => Table)(length);
    longer.set(table);
    this.bytes += bytes - table.byteLength;
    return longer;
  }

  /** Runs a search whose tables are dropped when it ends. */
  during<Result>(search: () => Result): Result {
    const before = this.bytes;
    const result = search();
    this.bytes = before;
    return result;
  }
}
