import type { Meter } from '../meter.ts';

/** A binary heap of whole numbers. The lowest key comes first, then the lowest tie, then the lowest item. */
export class Heap {
  size = 0;
  /** The key of the item last popped. */
  key = 0;
  /** Key, tie and item, side by side. */
  private rows = new Float64Array(0);

  constructor(private readonly meter: Meter) {}

  push(item: number, key: number, tie = 0): void {
    if (this.size * 3 === this.rows.length) this.rows = this.meter.grown(this.rows, Math.max(48, this.size * 6));
    this.rise(this.size++ * 3, item, key, tie);
  }

  pop(): number {
    const { rows } = this;
    const top = rows[2]! | 0;
    this.key = rows[0]!;
    const last = --this.size * 3;
    // The last row belongs near the bottom, so sinking the hole all the way first saves comparisons.
    let hole = 0;
    for (let child = 3; child < last; child = hole * 2 + 3) {
      if (child + 3 < last && this.precedes(child + 3, rows[child + 2]!, rows[child]!, rows[child + 1]!)) child += 3;
      this.put(hole, rows[child + 2]!, rows[child]!, rows[child + 1]!);
      hole = child;
    }
    this.rise(hole, rows[last + 2]!, rows[last]!, rows[last + 1]!);
    return top;
  }

  private rise(from: number, item: number, key: number, tie: number): void {
    const { rows } = this;
    let hole = from;
    while (hole > 0) {
      const parent = ((hole / 3 - 1) >> 1) * 3;
      if (this.precedes(parent, item, key, tie)) break;
      this.put(hole, rows[parent + 2]!, rows[parent]!, rows[parent + 1]!);
      hole = parent;
    }
    this.put(hole, item, key, tie);
  }

  private precedes(row: number, item: number, key: number, tie: number): boolean {
    const { rows } = this;
    if (rows[row] !== key) return rows[row]! < key;
    return rows[row + 1] !== tie ? rows[row + 1]! < tie : rows[row + 2]! <= item;
  }

  private put(row: number, item: number, key: number, tie: number): void {
    this.rows[row] = key;
    this.rows[row + 1] = tie;
    this.rows[row + 2] = item;
  }
}
