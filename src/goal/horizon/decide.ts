import { wrongStatus } from '../machine/authority.ts';
import type { CommandOf, Decision, HorizonCommand, Stamp } from '../machine/commands.ts';
import { conclude } from '../machine/conclude.ts';
import { become, editsUpTo } from '../machine/event-builders.ts';
import type { GoalEvent } from '../machine/events.ts';
import { foresee } from '../machine/evolve.ts';
import { Refusal } from '../refusal.ts';
import { isFinal } from '../state/standing.ts';
import type { GoalState } from '../state/state.ts';
import { listOf } from '../text.ts';

export function barToHorizon(state: GoalState): Refusal | null {
  const { slug, signature, terms } = state;
  if (!signature) return wrongStatus(state, 'it has no record yet');
  if (terms.horizon) return null;
  const next = `Add \`milestones\` and a \`target\` to goals/${slug}/goal.yaml, and run \`goalseal sign ${slug}\`.`;
  return new Refusal('bad_input', `${slug} is not a horizon.`, next);
}

/** Anyone may check in or out. Only the runtime may say what it saw. */
export function decideHorizon(state: GoalState, command: HorizonCommand, stamp: Stamp): Decision {
  const bar = barToHorizon(state) ?? (isFinal(state.standing) ? wrongStatus(state, 'it can no longer change') : null);
  if (bar) return bar;
  const isOpenToAll = command.type === 'note_horizon' && ['checked_in', 'checked_out'].includes(command.entry.kind);
  if (!isOpenToAll && stamp.actor.kind !== 'runtime') {
    return new Refusal('bad_input', 'Only goalseal itself records evidence.', 'Check out, and it will run the checks.');
  }
  if (command.type === 'survey_horizon') return survey(state, command, stamp);

  const { entry } = command;
  const known = state.horizon?.assumptions.map(({ number }) => number) ?? [];
  const unknown = entry.kind === 'checked_out' && entry.refuted.find(({ number }) => !known.includes(number));
  if (!unknown) return [{ type: 'horizon', entry }];
  const next = known.length > 0 ? `Choose from: ${listOf(known.map(String), 50)}.` : 'It has none on record.';
  return new Refusal('not_found', `${state.slug} has no assumption ${unknown.number}.`, next);
}

function survey(state: GoalState, { round, revision, isStopped }: CommandOf<'survey_horizon'>, stamp: Stamp): Decision {
  // A run or an amendment that came meanwhile has the say.
  if (state.leased || state.signature?.revision !== revision) return [];
  const events: GoalEvent[] = [...editsUpTo(state, round.snapshot), { type: 'checked', round, ms: 0 }];
  if (isStopped || state.standing.status !== 'ready') return events;
  const ending = conclude(foresee(state, events, stamp), null);
  return [...events, ...become(ending?.status === 'done' ? ending : null)];
}
