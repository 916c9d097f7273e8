import { type Standing, waiting } from '../state/standing.ts';
import { evidenceFor, type GoalState, openCriteria } from '../state/state.ts';
import { listOf } from '../text.ts';
import type { HorizonRecord } from './record.ts';
import { linkedGoals, type Milestone } from './terms.ts';

/** Whether a criterion counts towards a milestone. A command must have passed with the protected files as signed. */
export function isProved(state: GoalState, criterion: string): boolean {
  const evidence = evidenceFor(state, criterion);
  if (evidence?.verdict !== 'met') return false;
  const isCommand = state.terms.criteria.some(({ id, by }) => id === criterion && by === 'command');
  return !isCommand || evidence.sealed === true || evidence.snapshot === state.signature?.snapshot;
}

export function provedAt(record: HorizonRecord | undefined, { criteria }: Milestone): number | undefined {
  return record?.proved.find((proof) => proof.criteria === criteria.join())?.at;
}

export function openLinks({ terms, horizon }: GoalState): string[] {
  return linkedGoals(terms.horizon).filter((slug) => !horizon?.linksDone.includes(slug));
}

/** The wait of a horizon that has nothing left to work on but its linked goals. */
export function heldByLinks(state: GoalState): Standing | null {
  const open = openLinks(state);
  if (open.length === 0 || openCriteria(state).some(({ by }) => by !== 'person')) return null;
  return state.deferred ?? waiting('blocked', `Its linked goals must be done first: ${listOf(open)}.`);
}
