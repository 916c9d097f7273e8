import type { Recorded } from '../machine/events.ts';
import { nameOf } from '../state/standing.ts';
import { listOf, oneLine } from '../text.ts';

/** Something that a person did, or a change of status. */
export interface Moment {
  seq: number;
  at: number;
  by: string;
  text: string;
}

export function momentsOf(events: readonly Recorded[]): Moment[] {
  return events.flatMap((event) => {
    const { seq, at, actor } = event;
    const text = describe(event);
    const by = actor.channel === 'web' ? `${actor.name}, in the dashboard` : actor.name;
    return text ? { seq, at, by, text: oneLine(text, 600) } : [];
  });
}

function describe(event: Recorded): string | null {
  switch (event.type) {
    case 'signed': {
      const { revision, contract } = event.signature;
      const adopted = event.adopted.length > 0 ? `, adopting ${listOf(event.adopted)}` : '';
      return `Signed revision ${revision} (${contract.slice(0, 12)})${adopted}.`;
    }
    case 'run_started':
      return `Began a run with the agent "${event.agent.name}".`;
    case 'status_changed':
      return `Became ${nameOf(event.standing)}. ${event.standing.detail}`;
    case 'session_bound':
      return `Taken up by a conversation in ${event.conversation.host}.`;
    case 'resumed':
      return 'Resumed.';
    case 'noted':
      return `Left a note for the agent: ${event.note}`;
    case 'answered':
      return `${listOf(event.criteria)}: ${event.summary}`;
    case 'approved':
      return `Approved ${event.step.action} (${event.step.digest.slice(0, 12)}).`;
    case 'rejected':
      return `Rejected ${event.action}.`;
    case 'settled':
      return `Settled that ${event.step.action} ${event.happened ? 'happened' : 'did not happen'}.`;
    case 'granted':
      return `Gave grant ${event.grant.id}, for ${listOf(event.grant.actions)}.`;
    case 'revoked':
      return `Revoked grant ${event.grants.join(', ')}.`;
    case 'edited':
      return 'Files changed while no agent was at work.';
    case 'horizon':
      return event.entry.kind === 'checked_out' ? 'Checked out, and left a hand-off.' : null;
    case 'rewound':
      return `Rewound to ${event.target}.`;
    default:
      return null;
  }
}
