import type { Meter } from '../meter.ts';
import { GOAL, type Problem } from '../problem.ts';
import { has, type State } from '../state.ts';
import { Heap } from './heap.ts';
import { LmCut } from './lm-cut.ts';
import { Moves } from './moves.ts';
import { Space } from './space.ts';

/**
 * A* for the cheapest plan below a known cost. A state enters the queue on the landmarks that it inherits, which is
 * nearly free, and gets its own only when it comes to the front. Most never do.
 */
export class AStar {
  private readonly space: Space;
  private readonly open: Heap;
  private readonly moves: Moves;
  private readonly landmarks: LmCut;
  private readonly state: State;
  private readonly next: State;
  /** For each node: the cheapest known way to it, and the best lower bound on the way from it. */
  private spent = new Float64Array(0);
  private ahead = new Float64Array(0);
  /** Its saved landmarks, or 0 before it has any. */
  private hand = new Int32Array(0);
  private isClosed = new Int32Array(0);

  constructor(
    private readonly problem: Problem,
    private readonly costToBeat: number,
    private readonly meter: Meter,
  ) {
    this.space = new Space(problem.start, meter);
    this.open = new Heap(meter);
    this.moves = new Moves(problem, meter);
    this.landmarks = new LmCut(problem, meter);
    this.state = problem.start.slice();
    this.next = problem.start.slice();
  }

  /** Null proves that no plan is cheaper than the cost to beat. */
  cheaperPlan(): number[] | null {
    const { open, space, state, landmarks } = this;
    this.grow();
    this.enqueue(0);
    while (open.size > 0) {
      const node = open.pop();
      if (this.isClosed[node] || this.hasRisen(node)) continue;
      space.read(node, state);
      if (has(state, GOAL)) return space.pathTo(node);
      if (this.hand[node] === 0) {
        if (node !== 0) landmarks.load(this.hand[space.parent[node]!]!, space.action[node]);
        this.hand[node] = landmarks.complete(state, this.costToBeat - this.spent[node]!);
        this.ahead[node] = Math.max(this.ahead[node]!, landmarks.bound);
        if (this.hand[node] === 0 || this.hasRisen(node)) continue;
      } else {
        landmarks.load(this.hand[node]!);
      }
      this.expand(node);
    }
    return null;
  }

  /** Whether the bound of the node just popped has grown since it was queued. If so, it goes back. */
  private hasRisen(node: number): boolean {
    if (this.spent[node]! + this.ahead[node]! <= this.open.key) return false;
    this.enqueue(node);
    return true;
  }

  private expand(node: number): void {
    const { space, state, next, landmarks, moves } = this;
    this.isClosed[node] = 1;
    for (const action of moves.from(state)) {
      const cost = this.problem.costs[action]!;
      const spent = this.spent[node]! + cost;
      const ahead = Math.max(landmarks.bound + landmarks.spare[action]!, this.ahead[node]!) - cost;
      if (spent + ahead >= this.costToBeat) continue;
      moves.take(state, action, next);
      const known = space.count;
      const child = space.nodeOf(next, node, action);
      if (child === this.spent.length) this.grow();
      this.ahead[child] = Math.max(this.ahead[child]!, ahead);
      if (child !== known && spent >= this.spent[child]!) continue;
      // LM-cut is not consistent, so a closed node can be reached more cheaply, and must open again.
      this.isClosed[child] = 0;
      this.spent[child] = spent;
      space.parent[child] = node;
      space.action[child] = action;
      this.enqueue(child);
    }
  }

  private enqueue(node: number): void {
    const total = this.spent[node]! + this.ahead[node]!;
    if (total < this.costToBeat) this.open.push(node, total, this.ahead[node]);
  }

  private grow(): void {
    const { meter, space } = this;
    this.spent = meter.grown(this.spent, space.capacity);
    this.ahead = meter.grown(this.ahead, space.capacity);
    this.hand = meter.grown(this.hand, space.capacity);
    this.isClosed = meter.grown(this.isClosed, space.capacity);
  }
}
