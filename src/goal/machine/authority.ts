import { Refusal } from '../refusal.ts';
import { sessionMove } from '../session/next-move.ts';
import { isFinal, nameOf, nextMove } from '../state/standing.ts';
import type { GoalState } from '../state/state.ts';
import type { PersonCommand } from './commands.ts';
import type { Actor } from './events.ts';

export function wrongStatus(state: GoalState, problem: string): Refusal {
  const { slug, standing } = state;
  const next = sessionMove(state) ?? nextMove(slug, standing) ?? 'Make a new goal with `goalseal start`.';
  return new Refusal('wrong_status', `${slug} is ${nameOf(standing)}, so ${problem}.`, next);
}

/** Why `actor` may not give this answer now. Operations ask before they prompt or run anything; `decide` asks again. */
export function barToAnswer(state: GoalState, answer: PersonCommand['type'], actor: Actor): Refusal | null {
  if (actor.kind !== 'person') {
    return new Refusal(
      'person_only',
      `Only a person can ${answer} a goal, and this command came from inside an agent (${actor.name}).`,
      `Ask the person to run \`goalseal ${answer} ${state.slug}\` in a terminal of their own.`,
    );
  }
  // While a runner holds the lease, the agent or its code may be the one typing.
  if (state.leased) {
    return new Refusal(
      'busy',
      `${state.slug} is at work, and nobody can ${answer} it meanwhile.`,
      `Let it finish, or run \`goalseal stop ${state.slug}\` first.`,
    );
  }
  if (answer === 'rewind')
    return state.signature || state.session ? null : wrongStatus(state, 'there is nothing to rewind');
  return isFinal(state.standing) ? wrongStatus(state, 'it can no longer change') : null;
}

export function barToRunner(state: GoalState, actor: Actor): Refusal | null {
  if (actor.kind === 'runtime' && state.leased && actor.generation === state.generation) return null;
  return new Refusal(
    'lease_lost',
    `This runner no longer holds ${state.slug}.`,
    `See \`goalseal status ${state.slug}\`.`,
  );
}
