import type { Meter } from '../meter.ts';
import { GOAL, type Problem } from '../problem.ts';
import type { State } from '../state.ts';
import { HMax, UNREACHED } from './h-max.ts';

/**
 * The LM-cut lower bound (Helmert and Domshlak, 2009). A landmark is a set of actions of which every plan uses one.
 * Each takes a share of its actions' costs, and the shares add up to the bound.
 *
 * A landmark stays one until a step uses it. So a state inherits the others from its parent, and looks only for what
 * they leave uncovered (Pommerening and Helmert, 2013).
 */
export class LmCut {
  /** The sum of the shares of the landmarks in hand. */
  bound = 0;
  /** What they leave of each action's cost. */
  readonly spare: Float64Array;
  private readonly inHand: number[] = [];
  private readonly hMax: HMax;
  /** Counted lists, end to end. A landmark lists its number in `shares` and its actions; a saved hand, landmarks. */
  private lists = new Int32Array(0);
  private listsEnd = 1;
  private shares = new Float64Array(0);
  private shareCount = 0;
  /** The round in which a fact was last in the goal zone, and an action in the cut. */
  private readonly zoneRound: Float64Array;
  private readonly cutRound: Float64Array;
  private round = 0;

  constructor(
    private readonly problem: Problem,
    private readonly meter: Meter,
  ) {
    this.spare = problem.costs.slice();
    this.hMax = new HMax(problem, this.spare, meter);
    this.zoneRound = new Float64Array(problem.names.length);
    this.cutRound = new Float64Array(problem.ids.length);
  }

  /** Takes up a saved hand, without the landmarks that the action `taken` is in. */
  load(hand: number, taken = -1): void {
    const { lists, spare, inHand } = this;
    spare.set(this.problem.costs);
    inHand.length = 0;
    let bound = 0;
    for (let i = hand + 1, last = hand + lists[hand]!; i <= last; i++) {
      const landmark = lists[i]!;
      const end = landmark + lists[landmark]! + 1;
      let at = landmark + 2;
      while (at < end && lists[at] !== taken) at++;
      if (at < end) continue;
      const share = this.shares[lists[landmark + 1]!]!;
      for (at = landmark + 2; at < end; at++) spare[lists[at]!]! -= share;
      bound += share;
      inHand.push(landmark);
    }
    this.bound = bound;
  }

  /** Finds further landmarks for `state`, and saves the hand. Gives 0 in its place once the bound reaches `tooMuch`. */
  complete(state: State, tooMuch: number): number {
    const { hMax, spare } = this;
    hMax.explore(state);
    if (hMax.price[GOAL] === Infinity) this.bound = Infinity;
    while (this.bound + hMax.price[GOAL]! < tooMuch) {
      if (hMax.price[GOAL] === 0) return this.store(this.inHand);
      const cut = this.nextCut();
      let share = Infinity;
      for (const action of cut) share = Math.min(share, spare[action]!);
      for (const action of cut) spare[action]! -= share;
      this.keep(cut, share);
      hMax.cheapen(cut);
    }
    this.bound += hMax.price[GOAL]!;
    return 0;
  }

  /** The actions that lead into the zone of facts from which the goal is free. */
  private nextCut(): number[] {
    const { zoneRound, cutRound, spare } = this;
    const { support } = this.hMax;
    const round = ++this.round;
    const zone = [GOAL];
    const paid: number[] = [];
    zoneRound[GOAL] = round;
    for (let i = 0; i < zone.length; i++) {
      const givers = this.problem.givenBy[zone[i]!]!;
      this.meter.work(givers.length);
      for (let j = 0; j < givers.length; j++) {
        const action = givers[j]!;
        const fact = support[action]!;
        if (fact === UNREACHED || zoneRound[fact] === round || cutRound[action] === round) continue;
        if (spare[action] === 0) {
          zoneRound[fact] = round;
          zone.push(fact);
        } else {
          cutRound[action] = round;
          paid.push(action);
        }
      }
    }
    return paid.filter((action) => zoneRound[support[action]!] !== round);
  }

  private keep(cut: number[], share: number): void {
    if (this.shareCount === this.shares.length) this.shares = this.meter.grown(this.shares, this.shareCount * 2 + 16);
    this.shares[this.shareCount] = share;
    this.inHand.push(this.store([this.shareCount++, ...cut]));
    this.bound += share;
  }

  private store(list: number[]): number {
    const start = this.listsEnd;
    this.listsEnd += list.length + 1;
    if (this.listsEnd > this.lists.length) this.lists = this.meter.grown(this.lists, this.listsEnd * 2);
    const { lists } = this;
    lists[start] = list.length;
    for (let i = 0; i < list.length; i++) lists[start + 1 + i] = list[i]!;
    return start;
  }
}
