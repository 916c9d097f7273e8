import type { Clash } from './clash.ts';
import { GOAL, type Problem } from './problem.ts';
import { has } from './state.ts';
import type { Solution } from './task.ts';

const MOST_NAMED = 5;

/** The facts that could be given if nothing were ever removed. */
export function reachableFacts({ names, start, needs, gives, neededBy }: Problem): Set<number> {
  const reached = new Set([...names.keys()].filter((fact) => has(start, fact)));
  const unmet = needs.map((list) => list.length);
  for (const fact of reached) {
    for (const action of neededBy[fact]!) {
      if (--unmet[action]! === 0) for (const given of gives[action]!) reached.add(given);
    }
  }
  return reached;
}

/** Follows what is lacking back from the goal, to the facts that no action gives, or else into a circle. */
export function whyUnreachable({ names, ids, needs, givenBy }: Problem, reached: Set<number>): Solution {
  const lackedBy = new Map([[GOAL, { action: -1, giving: GOAL }]]);
  for (const giving of lackedBy.keys()) {
    for (const action of givenBy[giving]!) {
      for (const fact of needs[action]!) {
        if (!reached.has(fact) && !lackedBy.has(fact)) lackedBy.set(fact, { action, giving });
      }
    }
  }
  const roots = [...lackedBy.keys()].filter((fact) => givenBy[fact]!.length === 0);
  if (roots.length > 0) {
    const sentences = roots.slice(0, MOST_NAMED).map((fact) => {
      const { action, giving } = lackedBy.get(fact)!;
      const use = giving === GOAL ? 'is wanted' : `"${ids[action]}" needs to give "${names[giving]}"`;
      return `Nothing gives "${names[fact]}", which ${use}.`;
    });
    if (roots.length > MOST_NAMED) sentences.push(`The same goes for ${roots.length - MOST_NAMED} more.`);
    return { outcome: 'impossible', missing: roots.map((fact) => names[fact]!), explanation: sentences.join(' ') };
  }

  const path = new Set<number>();
  let fact = GOAL;
  while (!path.has(fact)) {
    path.add(fact);
    fact = needs[givenBy[fact]![0]!]!.find((needed) => !reached.has(needed))!;
  }
  const missing = [...path].slice([...path].indexOf(fact)).map((each) => names[each]!);
  const shown = missing.slice(0, MOST_NAMED).map((name) => `"${name}"`);
  const circle = [...shown, ...(missing.length > MOST_NAMED ? ['…'] : []), shown[0]].join(' needs ');
  return { outcome: 'impossible', missing, explanation: `Nothing can give ${shown[0]} first: ${circle}.` };
}

export function neverTogether({ names, ids, gives }: Problem, clash: Clash | null): Solution {
  if (clash) {
    const [first, second] = clash.facts.map((fact) => names[fact]!) as [string, string];
    const use = gives[clash.action]!.includes(GOAL) ? 'both are wanted' : `"${ids[clash.action]}" needs both`;
    const explanation = `"${first}" and "${second}" never hold together, and ${use}.`;
    return { outcome: 'impossible', missing: [first, second], explanation };
  }
  const explanation =
    'Taken singly, each fact that is needed holds or has an action that gives it, but they never hold together: ' +
    'every order of steps removes one that is still needed.';
  return { outcome: 'impossible', missing: [], explanation };
}
