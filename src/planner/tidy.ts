import { Meter } from './meter.ts';
import { GOAL, type Problem } from './problem.ts';
import { Heap } from './search/heap.ts';
import { has } from './state.ts';

/** The plan without the steps that give nothing new, or nothing that is used. */
export function trimmed(problem: Problem, plan: readonly number[]): number[] {
  const state = problem.start.slice();
  const useful = plan.filter((action) => {
    if (!problem.isWorthTaking(state, action)) return false;
    problem.take(state, action);
    return true;
  });
  const needed = new Set([GOAL]);
  const used = useful.reverse().filter((action) => {
    if (problem.gives[action]!.filter((fact) => needed.delete(fact)).length === 0) return false;
    for (const fact of problem.needs[action]!) needed.add(fact);
    return true;
  });
  return used.reverse();
}

/** The same steps in the order of their declaration, as far as what they need, give and remove allows. */
export function inDeclaredOrder({ start, needs, gives, removes }: Problem, plan: readonly number[]): number[] {
  const followers = plan.map((): number[] => []);
  const waitsFor = plan.map(() => 0);
  const order = (first: number | undefined, second: number): void => {
    if (first === undefined || first === second) return;
    followers[first]!.push(second);
    waitsFor[second]!++;
  };
  // A fact's life is a row of spells: it is given, used, then removed. Each spell stays ahead of the next.
  const spells: { giver?: number; users: number[]; removers: number[] }[] = [];
  const spellOf = (fact: number): (typeof spells)[number] => {
    spells[fact] ??= { users: [], removers: [] };
    return spells[fact];
  };
  plan.forEach((action, step) => {
    for (const fact of needs[action]!) {
      order(spellOf(fact).giver, step);
      spellOf(fact).users.push(step);
    }
    for (const fact of removes[action]!) {
      const { giver, users, removers } = spellOf(fact);
      for (const earlier of [giver, ...users]) order(earlier, step);
      removers.push(step);
    }
    for (const fact of gives[action]!) {
      const { giver, removers } = spellOf(fact);
      if (removers.length === 0 && (giver !== undefined || has(start, fact))) continue;
      for (const remover of removers) order(remover, step);
      spells[fact] = { giver: step, users: [], removers: [] };
    }
  });

  const ready = new Heap(new Meter({ ms: Infinity, bytes: Infinity, now: (): number => 0 }));
  for (const [step, action] of plan.entries()) if (waitsFor[step] === 0) ready.push(step, action);
  const ordered: number[] = [];
  while (ready.size > 0) {
    const step = ready.pop();
    ordered.push(plan[step]!);
    for (const next of followers[step]!) if (--waitsFor[next]! === 0) ready.push(next, plan[next]!);
  }
  return ordered;
}
