import type { Meter } from '../meter.ts';
import { GOAL, type Problem } from '../problem.ts';
import { relevantFacts } from '../relevance.ts';
import { emptyState, has, hasAll, type State } from '../state.ts';

/** Stubborn sets cost time, so they are given up where they prune little in this many states. */
const TRIAL_STATES = 200;
const MOST_KEPT = 0.8;

/** The steps worth trying from a state. One of them always begins a cheapest plan, if there is a plan. */
export class Moves {
  private tried = 0;
  private offered = 0;
  private kept = 0;
  private readonly isStubborn: Uint8Array;
  /** For each fact, which of its three lists of actions are in the stubborn set. */
  private readonly included: Uint8Array;
  private readonly relevant: State;

  constructor(
    private readonly problem: Problem,
    private readonly meter: Meter,
  ) {
    this.isStubborn = new Uint8Array(problem.ids.length);
    this.included = new Uint8Array(problem.names.length);
    this.relevant = emptyState(problem.names.length);
  }

  from(state: State): number[] {
    const { problem } = this;
    this.meter.work(problem.size);
    const isOnTrial = this.tried++ < TRIAL_STATES;
    if (!isOnTrial && this.kept <= this.offered * MOST_KEPT) return this.stubbornSet(state);
    const all: number[] = [];
    for (let action = 0; action < problem.ids.length; action++) {
      if (problem.isWorthTaking(state, action)) all.push(action);
    }
    if (!isOnTrial) return all;
    const few = this.stubbornSet(state);
    this.offered += all.length;
    this.kept += few.length;
    return few;
  }

  /** Writes the next state `into`. It forgets what no longer matters, so that two ways to one result meet again. */
  take(state: State, action: number, into: State): void {
    const { problem } = this;
    into.set(state);
    problem.take(into, action);
    for (const fact of problem.gives[action]!) {
      if (problem.removedBy[fact]!.length > 0 || has(state, fact)) continue;
      this.meter.work(problem.size);
      relevantFacts(problem, into, this.relevant);
      for (let word = 0; word < into.length; word++) into[word]! &= this.relevant[word]!;
      return;
    }
  }

  /**
   * Every plan uses an action of this set, and the first that it uses can be moved to its front: no action outside
   * the set gives the fact that it waits for, needs what it removes, or removes what it gives.
   * So independent steps are tried in one order only.
   */
  private stubbornSet(state: State): number[] {
    const { needs, gives, removes, givenBy, neededBy, removedBy } = this.problem;
    const { isStubborn, included } = this;
    const [GIVERS, NEEDERS, REMOVERS] = [1, 2, 4];
    isStubborn.fill(0);
    included.fill(0);
    const set: number[] = [];
    const include = (fact: number, list: number, actions: readonly number[]): void => {
      if (included[fact]! & list) return;
      included[fact]! |= list;
      for (const action of actions) {
        if (!isStubborn[action]) set.push(action);
        isStubborn[action] = 1;
      }
    };

    const ready: number[] = [];
    include(GOAL, GIVERS, givenBy[GOAL]!);
    for (const action of set) {
      let awaited = -1;
      for (const fact of needs[action]!) {
        if (!has(state, fact) && (awaited === -1 || included[fact]! & GIVERS)) awaited = fact;
      }
      if (awaited !== -1) {
        include(awaited, GIVERS, givenBy[awaited]!);
        continue;
      }
      if (!hasAll(state, gives[action]!)) ready.push(action);
      for (const fact of removes[action]!) include(fact, NEEDERS, neededBy[fact]!);
      for (const fact of gives[action]!) include(fact, REMOVERS, removedBy[fact]!);
    }
    return ready.sort((a, b) => a - b);
  }
}
