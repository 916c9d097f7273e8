import type { Meter } from '../meter.ts';
import { GOAL, type Problem } from '../problem.ts';
import { has, type State } from '../state.ts';
import { Heap } from './heap.ts';

/** Sums double along a chain of diamonds, and must stay apart from "never reached". */
const MOST = 1e300;

/** The problem as if nothing were ever removed, with each fact priced at the sum of what leads to it (h-add). */
export class Relaxation {
  private readonly price: Float64Array;
  private readonly giver: Int32Array;
  /** When each fact got its final price, counting from 1. */
  private readonly rank: Int32Array;
  private readonly unmet: Int32Array;
  private readonly sum: Float64Array;
  private readonly heap: Heap;

  constructor(
    private readonly problem: Problem,
    private readonly meter: Meter,
  ) {
    this.price = new Float64Array(problem.names.length);
    this.giver = new Int32Array(problem.names.length);
    this.rank = new Int32Array(problem.names.length);
    this.unmet = new Int32Array(problem.ids.length);
    this.sum = new Float64Array(problem.ids.length);
    this.heap = new Heap(meter);
  }

  /** Steps to the goal, each after those that it relies on. Null proves that no real plan exists either. */
  planFrom(state: State): number[] | null {
    this.explore(state);
    if (this.rank[GOAL] === 0) return null;
    const wanted = new Set([GOAL]);
    for (const fact of wanted) {
      for (const needed of this.problem.needs[this.giver[fact]!]!) if (!has(state, needed)) wanted.add(needed);
    }
    const inOrder = [...wanted].sort((a, b) => this.rank[a]! - this.rank[b]!);
    return [...new Set(inOrder.map((fact) => this.giver[fact]!))];
  }

  private explore(state: State): void {
    const { price, giver, rank, unmet, sum, heap } = this;
    const { needs, gives, neededBy, costs, size } = this.problem;
    this.meter.work(size);
    rank.fill(0);
    price.fill(Infinity);
    giver.fill(-1);
    sum.set(costs);
    for (let action = 0; action < unmet.length; action++) unmet[action] = needs[action]!.length;
    for (let fact = 0; fact < price.length; fact++) {
      if (!has(state, fact)) continue;
      price[fact] = 0;
      heap.push(fact, 0, -1);
    }
    for (let settled = 0; heap.size > 0; ) {
      const fact = heap.pop();
      if (rank[fact] !== 0) continue;
      rank[fact] = ++settled;
      const needers = neededBy[fact]!;
      for (let i = 0; i < needers.length; i++) {
        const action = needers[i]!;
        const total = Math.min(MOST, sum[action]! + price[fact]!);
        sum[action] = total;
        if (--unmet[action]! > 0) continue;
        const given = gives[action]!;
        for (let j = 0; j < given.length; j++) {
          const next = given[j]!;
          if (rank[next] !== 0 || total > price[next]! || (total === price[next] && action > giver[next]!)) continue;
          price[next] = total;
          giver[next] = action;
          heap.push(next, total, action);
        }
      }
    }
  }
}
