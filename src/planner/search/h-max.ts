import type { Meter } from '../meter.ts';
import { GOAL, type Problem } from '../problem.ts';
import type { State } from '../state.ts';
import { Heap } from './heap.ts';

export const UNREACHED = -1;

/** Lists laid end to end, for the loops that most of a search is spent in. List `n` is `starts[n]` to `starts[n + 1]`. */
function packed(lists: readonly (readonly number[])[]): [starts: Int32Array, items: Int32Array] {
  const starts = new Int32Array(lists.length + 1);
  for (let n = 0; n < lists.length; n++) starts[n + 1] = starts[n]! + lists[n]!.length;
  const items = new Int32Array(starts[lists.length]!);
  for (let n = 0; n < lists.length; n++) items.set(lists[n]!, starts[n]);
  return [starts, items];
}

/** Prices each fact by the dearest chain that it needs, as if nothing were ever removed. */
export class HMax {
  readonly price: Float64Array;
  /** The dearest fact that each action needs, or UNREACHED. */
  readonly support: Int32Array;
  /** The price of that fact, when it was last looked at. */
  private readonly base: Float64Array;
  private readonly unmet: Int32Array;
  private readonly needCounts: Int32Array;
  private readonly neederStarts: Int32Array;
  private readonly needers: Int32Array;
  private readonly giftStarts: Int32Array;
  private readonly gifts: Int32Array;
  private readonly heap: Heap;
  /** Facts at the price now being handled. Most actions are free by then, so most facts never enter the heap. */
  private readonly queue: Int32Array;
  private head = 0;
  private tail = 0;
  private level = 0;

  constructor(
    private readonly problem: Problem,
    private readonly costs: Float64Array,
    private readonly meter: Meter,
  ) {
    this.price = new Float64Array(problem.names.length);
    this.queue = new Int32Array(problem.names.length);
    this.support = new Int32Array(costs.length);
    this.base = new Float64Array(costs.length);
    this.unmet = new Int32Array(costs.length);
    this.needCounts = new Int32Array(problem.needs.map((list) => list.length));
    [this.neederStarts, this.needers] = packed(problem.neededBy);
    [this.giftStarts, this.gifts] = packed(problem.gives);
    this.heap = new Heap(meter);
  }

  /** Prices every fact, unless the goal turns out to be free. */
  explore(state: State): void {
    const { price, support, base, unmet, neederStarts, needers } = this;
    this.meter.work(this.problem.size);
    price.fill(Infinity);
    support.fill(UNREACHED);
    unmet.set(this.needCounts);
    this.restart(0);
    for (let word = 0; word < state.length; word++) {
      for (let bits = state[word]!; bits !== 0; bits &= bits - 1) {
        const fact = word * 32 + 31 - Math.clz32(bits & -bits);
        price[fact] = 0;
        this.queue[this.tail++] = fact;
      }
    }
    for (let fact = this.next(); fact !== UNREACHED; fact = this.next()) {
      for (let i = neederStarts[fact]!, end = neederStarts[fact + 1]!; i < end; i++) {
        const action = needers[i]!;
        if (--unmet[action]! > 0) continue;
        support[action] = fact;
        base[action] = this.level;
        this.offer(action);
      }
    }
  }

  /** Brings the prices up to date after `actions` became cheaper. */
  cheapen(actions: readonly number[]): void {
    const { price, support, base, neederStarts, needers } = this;
    this.restart(-1);
    for (let i = 0; i < actions.length; i++) this.offer(actions[i]!);
    for (let fact = this.next(); fact !== UNREACHED; fact = this.next()) {
      this.meter.work(8);
      for (let i = neederStarts[fact]!, end = neederStarts[fact + 1]!; i < end; i++) {
        const action = needers[i]!;
        if (support[action] !== fact) continue;
        const needs = this.problem.needs[action]!;
        let dearest = fact;
        for (let j = 0; j < needs.length; j++) if (price[needs[j]!]! > price[dearest]!) dearest = needs[j]!;
        support[action] = dearest;
        if (price[dearest] === base[action]) continue;
        base[action] = price[dearest]!;
        this.offer(action);
      }
    }
  }

  private restart(level: number): void {
    this.heap.size = this.head = this.tail = 0;
    this.level = level;
  }

  private offer(action: number): void {
    const { price, giftStarts, gifts } = this;
    const total = this.base[action]! + this.costs[action]!;
    for (let i = giftStarts[action]!, end = giftStarts[action + 1]!; i < end; i++) {
      const fact = gifts[i]!;
      if (total >= price[fact]!) continue;
      price[fact] = total;
      if (total === this.level) this.queue[this.tail++] = fact;
      else this.heap.push(fact, total);
    }
  }

  private next(): number {
    const { heap, price } = this;
    if (price[GOAL] === 0) return UNREACHED;
    if (this.head < this.tail) return this.queue[this.head++]!;
    while (heap.size > 0) {
      const fact = heap.pop();
      if (heap.key !== price[fact]) continue;
      this.level = heap.key;
      return fact;
    }
    return UNREACHED;
  }
}
