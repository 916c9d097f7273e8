import { SPEC_STEP, type Step } from '../state/course.ts';
import { expiryOf } from '../state/series.ts';
import { waiting } from '../state/standing.ts';
import { type GoalState, isRunning } from '../state/state.ts';
import { count } from '../text.ts';
import { wrongStatus } from './authority.ts';
import type { CommandOf, Decision, Stamp } from './commands.ts';
import { conclude, endOccurrence, endWith, expired, overBudget } from './conclude.ts';
import { become, editsUpTo } from './event-builders.ts';
import type { GoalEvent } from './events.ts';
import { foresee } from './evolve.ts';

export function finishPhase(state: GoalState, command: CommandOf<'finish_phase'>, stamp: Stamp): Decision {
  const { outcome, plan, ms } = command;
  const isRubric = (id: string): boolean => state.terms.criteria.some((one) => one.id === id && one.by === 'model');
  if (outcome.attested?.some(({ criterion }) => !isRubric(criterion)))
    return wrongStatus(state, 'a model may judge only its rubrics');
  if (state.effects.length > 0 || (state.stale && outcome.phase !== 'observe')) return [];
  const iteration = state.usage.iterations + Number(outcome.phase !== 'review');
  const events: GoalEvent[] = [{ type: 'phase_finished', iteration, outcome, ms }];
  if (plan) events.unshift({ type: 'planned', iteration, plan });
  return isRunning(state) ? [...events, ...sequelTo(foresee(state, events, stamp), command)] : events;
}

function sequelTo(state: GoalState, { outcome, objection }: CommandOf<'finish_phase'>): GoalEvent[] {
  const { occurrence, usage, note } = state;
  switch (outcome.phase) {
    case 'observe': {
      const isQuiet = !occurrence.hasNews && usage.iterations < occurrence.firstIteration && note === null;
      const gaps = outcome.gaps ? `, with ${count(outcome.gaps, 'gap')} in its sources` : '';
      return occurrence.isOpen && isQuiet ? endOccurrence(state, `found nothing new${gaps}`) : [];
    }
    case 'spec':
      return askForSpec(state);
    case 'decide':
      return outcome.choice === null ? endWith(state, conclude(state, null)) : [];
    case 'review':
      if (objection) return become(waiting('disputed', `The reviewer wants the goal amended: ${objection}`));
      return endWith(state, conclude(state, null));
    default:
      return [];
  }
}

function askForSpec({ spec, snapshot }: GoalState): GoalEvent[] {
  const facts = { needs: [], gives: [], removes: [] };
  const step: Step = {
    action: SPEC_STEP,
    by: 'agent',
    reach: 'local',
    ...facts,
    snapshot,
    digest: spec?.document ?? '',
  };
  return [{ type: 'person_needed', step }, ...become(waiting('approval', 'A specification waits for approval.'))];
}

export function ask(state: GoalState, { source, question }: CommandOf<'ask'>): Decision {
  return isRunning(state)
    ? [{ type: 'asked', source }, ...become(waiting('blocked', `A question for you: ${question}`))]
    : [];
}

export function beginOccurrence(
  state: GoalState,
  { next, snapshot }: CommandOf<'begin_occurrence'>,
  { at }: Stamp,
): Decision {
  if (!isRunning(state) || state.occurrence.isOpen) return [];
  const bar = expired(state, at) ?? overBudget(state);
  if (bar) return become(bar);
  const { terms, occurrence, createdAt } = state;
  // The last wait ends at the expiry, so that the series is then seen to end.
  const until = Math.min(next ?? Infinity, terms.schedule ? expiryOf(terms.schedule, createdAt) : at);
  return [...editsUpTo(state, snapshot), { type: 'occurrence_began', number: occurrence.number + 1, next: until }];
}
