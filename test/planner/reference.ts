import type { Task } from '../../src/planner/task.ts';

type Action = Task['actions'][number];

function after(facts: Set<string>, { needs = [], gives = [], removes = [] }: Action) {
  if (!needs.every((fact) => facts.has(fact))) return null;
  return new Set([...[...facts].filter((fact) => !removes.includes(fact)), ...gives]);
}

/** Uniform-cost search over sets of names. It shares nothing with the planner. Null where there is no plan. */
export function cheapestCost(task: Task) {
  const open = [{ cost: 0, facts: new Set(task.facts) }];
  const best = new Map<string, number>();
  for (let node = open.pop(); node; node = open.pop()) {
    if (task.want.every((fact) => node.facts.has(fact))) return node.cost;
    for (const action of task.actions) {
      const facts = after(node.facts, action);
      if (!facts) continue;
      const key = [...facts].sort().join();
      const cost = node.cost + (action.cost ?? 1);
      if (cost >= (best.get(key) ?? Infinity)) continue;
      best.set(key, cost);
      open.splice(open.findLastIndex((other) => other.cost > cost) + 1, 0, { cost, facts });
    }
  }
  return null;
}

/** What the steps cost. Throws unless each can be taken in turn and they reach what is wanted. */
export function replay(task: Task, steps: string[]) {
  const actions = new Map(task.actions.map((action) => [action.id, action]));
  let facts = new Set(task.facts);
  let cost = 0;
  for (const id of steps) {
    const action = actions.get(id);
    const next = action && after(facts, action);
    if (!next) throw new Error(`${id} cannot be taken`);
    facts = next;
    cost += action.cost ?? 1;
  }
  if (!task.want.every((fact) => facts.has(fact))) throw new Error('the plan falls short');
  return cost;
}
