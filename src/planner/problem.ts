import { add, emptyState, hasAll, remove, type State } from './state.ts';
import type { Task } from './task.ts';

/** Holds in every state, and is needed by each action that needs nothing else. */
export const ALWAYS = 0;
/** Given by one last, free action that needs what the task wants. So every search has one fact to reach. */
export const GOAL = 1;

type Lists = readonly (readonly number[])[];

interface Parts {
  names: readonly string[];
  facts: readonly number[];
  ids: readonly string[];
  needs: Lists;
  gives: Lists;
  removes: Lists;
  costs: Float64Array;
}

/** A task in numbers. Actions keep the order in which they were declared. */
export class Problem {
  readonly names: readonly string[];
  readonly start: State;
  readonly ids: readonly string[];
  readonly needs: Lists;
  readonly gives: Lists;
  readonly removes: Lists;
  readonly costs: Float64Array;
  readonly neededBy: Lists;
  readonly givenBy: Lists;
  readonly removedBy: Lists;
  /** What one pass over the problem costs, for the meter. */
  readonly size: number;

  constructor({ names, facts, ids, needs, gives, removes, costs }: Parts) {
    this.names = names;
    this.start = emptyState(names.length);
    for (const fact of [ALWAYS, ...facts]) add(this.start, fact);
    this.ids = ids;
    this.needs = needs.map((list) => (list.length > 0 ? list : [ALWAYS]));
    this.gives = gives;
    this.removes = removes;
    this.costs = costs;
    this.neededBy = inverse(this.needs, names.length);
    this.givenBy = inverse(gives, names.length);
    this.removedBy = inverse(removes, names.length);
    this.size = needs.reduce((sum, list, action) => sum + 1 + list.length + gives[action]!.length, names.length);
  }

  /** Nothing needs a fact to be absent, so an action that gives nothing new can only do harm. */
  isWorthTaking(state: State, action: number): boolean {
    return hasAll(state, this.needs[action]!) && !hasAll(state, this.gives[action]!);
  }

  take(state: State, action: number): void {
    for (const fact of this.removes[action]!) remove(state, fact);
    for (const fact of this.gives[action]!) add(state, fact);
  }

  costOf(plan: readonly number[]): number {
    return plan.reduce((sum, action) => sum + this.costs[action]!, 0);
  }
}

function inverse(lists: Lists, factCount: number): Lists {
  const actionsOf = Array.from({ length: factCount }, (): number[] => []);
  for (let action = 0; action < lists.length; action++) {
    const facts = lists[action]!;
    for (let i = 0; i < facts.length; i++) actionsOf[facts[i]!]!.push(action);
  }
  return actionsOf;
}

/** Costs become whole numbers of `1 / scale`, so that sums and comparisons are exact. */
export function numbered({ facts, want, actions }: Task, scale: number): Problem {
  const names = ['(always)', '(goal)'];
  const numbers = new Map<string, number>();
  const lastList = [0, 0];
  let list = 0;
  /** Leaves out each fact that was met since `list` last changed. */
  const numbersOf = (written: readonly string[] = []): number[] => {
    const result: number[] = [];
    for (let i = 0; i < written.length; i++) {
      let fact = numbers.get(written[i]!);
      if (fact === undefined) {
        fact = names.push(written[i]!) - 1;
        numbers.set(written[i]!, fact);
      }
      if (lastList[fact] !== list) result.push(fact);
      lastList[fact] = list;
    }
    return result;
  };
  const distinct = (written?: readonly string[]): number[] => {
    list++;
    return numbersOf(written);
  };

  const needs: number[][] = [];
  const gives: number[][] = [];
  const removes: number[][] = [];
  const costs = new Float64Array(actions.length + 1);
  actions.forEach((action, index) => {
    needs.push(distinct(action.needs));
    gives.push(distinct(action.gives));
    removes.push(numbersOf(action.removes));
    costs[index] = Math.round((action.cost ?? 1) * scale);
  });
  needs.push(distinct(want));
  gives.push([GOAL]);
  removes.push([]);
  const ids = [...actions.map(({ id }) => id), '(finish)'];
  return new Problem({ names, facts: distinct(facts), ids, needs, gives, removes, costs });
}

/** The power of ten that makes every cost whole, as far as their sum still fits in 15 digits. */
export function scaleOf({ actions }: Task): number {
  const total = actions.reduce((sum, { cost = 1 }) => sum + cost, 0);
  let scale = 1;
  for (const { cost = 1 } of actions) {
    while (Math.round(cost * scale) / scale !== cost && total * scale <= 1e14 && scale < 1e22) scale *= 10;
  }
  return scale;
}
