import { Refusal } from '../../goal/refusal.ts';
import type { StoredEvent } from '../../ledger/upcast.ts';
import type { Project } from '../project.ts';

const MOST_EVENTS = 1000;

/** The events that follow number `after`, oldest first. */
export function eventsOf(project: Project, named: string | undefined, after = 0, limit = MOST_EVENTS): StoredEvent[] {
  if (![after, limit].every((amount) => Number.isSafeInteger(amount) && amount >= 0) || limit > MOST_EVENTS) {
    const next = `Give whole numbers, and a limit of at most ${MOST_EVENTS}.`;
    throw new Refusal('bad_input', `There is no page of ${limit} events after ${after}.`, next);
  }
  return project.chainOf(project.pick(named))?.getStoredEvents(after, limit) ?? [];
}
