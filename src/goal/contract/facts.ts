import type { Action } from './actions.ts';
import type { Criterion } from './criteria.ts';

/** The parts of a contract that name facts. */
export interface Domain {
  criteria: Criterion[];
  actions?: Action[];
}

/** What it declares, and the criteria that are met by its success alone. */
export function factsGivenBy({ id, gives = [] }: Action, { criteria }: Domain): string[] {
  return [...new Set([...gives, ...criteria.flatMap((criterion) => (criterion.action === id ? criterion.id : []))])];
}

/** Facts that declared actions can give only by way of an outward one. No agent is asked for them. */
export function outwardFacts(contract: Domain): Set<string> {
  const { actions = [] } = contract;
  const given = new Map(actions.map((action) => [action, factsGivenBy(action, contract)]));
  const givers = new Map<string, number>();
  for (const fact of [...given.values()].flat()) givers.set(fact, (givers.get(fact) ?? 0) + 1);
  const needers = new Map<string, Action[]>([...givers.keys()].map((fact) => [fact, []]));
  for (const action of actions) for (const fact of action.needs ?? []) needers.get(fact)?.push(action);

  const outward = new Set<string>();
  const gated = new Set(actions.filter((action) => action.outward));
  // A set's iterator also visits what is added on the way. A fact is outward once it has no other giver left.
  for (const action of gated) {
    for (const fact of given.get(action) ?? []) {
      const left = (givers.get(fact) ?? 0) - 1;
      givers.set(fact, left);
      if (left > 0) continue;
      outward.add(fact);
      for (const next of needers.get(fact) ?? []) gated.add(next);
    }
  }
  return outward;
}

/** The criteria that must be sealed before all is green: those behind an outward action, and holdouts that any needs. */
export function sealedEarly({ criteria, actions = [] }: Domain): string[] {
  const measured = new Set(criteria.map(({ id }) => id));
  const behind = new Set(actions.flatMap(({ outward, needs = [] }) => (outward ? needs : [])));
  for (const fact of behind) {
    const givers = measured.has(fact) ? [] : actions.filter(({ gives }) => gives?.includes(fact));
    for (const need of givers.flatMap(({ needs = [] }) => needs)) behind.add(need);
  }
  const isNeeded = (id: string): boolean => actions.some(({ needs }) => needs?.includes(id));
  return criteria.flatMap(({ id, run, holdout }) => (run && (behind.has(id) || (holdout && isNeeded(id))) ? id : []));
}

/** The local actions that `after` changes or drops, and the facts that they give. What went outward has happened. */
export function voidedBy(before: Domain, after: Domain): string[] {
  const works = new Map(after.actions?.map(({ id, run, task }) => [id, run ?? task]));
  const changed = (before.actions ?? []).filter(
    ({ id, run, task, outward }) => !outward && works.get(id) !== (run ?? task),
  );
  return changed.flatMap(({ id, gives = [] }) => [id, ...gives]);
}
