import type { Recorded } from '../goal/machine/events.ts';

/** An event as parsed from the text that was hashed. It may be in the spelling of any format. */
export interface StoredEvent {
  type: string;
  seq: number;
  at: number;
  actor: Recorded['actor'];
}

/** Format 1 marked a raised budget by this `detail` alone. It is a copy, so that the message is free to change. */
const V1_BUDGET_RAISED_DETAIL = 'The budget was spent, and has been raised.';

/**
 * Converts a stored event to the shape that the reducer takes. Events are never rewritten, so a renamed type or field is
 * translated here. Formats 1 and 2 share their spelling, and a field that format 2 adds is optional.
 */
export function upcastEvent(stored: StoredEvent): Recorded {
  const event = stored as Recorded;
  if (
    event.type === 'status_changed' &&
    event.standing.reason === 'budget' &&
    event.standing.detail === V1_BUDGET_RAISED_DETAIL
  ) {
    return { ...event, standing: { ...event.standing, isBudgetRaised: true } };
  }
  return event;
}
