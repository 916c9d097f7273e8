import { linkedGoals } from '../horizon/terms.ts';
import { Refusal } from '../refusal.ts';
import { unknownEffect } from '../state/gate.ts';
import { NO_OCCURRENCE } from '../state/series.ts';
import { BUDGET_RAISED, nextMove, type Standing, standing, waiting } from '../state/standing.ts';
import { type GoalState, openCriteria } from '../state/state.ts';
import { lastBytes, listOf } from '../text.ts';
import { wrongStatus } from './authority.ts';
import type { CommandOf, Decision, Stamp } from './commands.ts';
import { endOccurrence, expired, killed, overBudget } from './conclude.ts';
import { approveStep } from './decide-gate.ts';
import { become, editsUpTo } from './event-builders.ts';
import type { GoalEvent } from './events.ts';
import { foresee } from './evolve.ts';

const MAX_NOTE_BYTES = 40_000;

export function sign(state: GoalState, command: CommandOf<'sign'>, stamp: Stamp): Decision {
  const revision = (state.signature?.revision ?? 0) + 1;
  const signature = { ...command.signature, by: stamp.actor.name, at: stamp.at, revision };
  const events: GoalEvent[] = [
    ...editsUpTo(state, signature.snapshot),
    { type: 'signed', signature, terms: command.terms, adopted: command.adopted, voided: command.voided },
    { type: 'checked', round: command.baseline, ms: 0 },
  ];
  const { schedule, horizon } = command.terms;
  const isPointless = state.usage.iterations === 0 && !schedule && linkedGoals(horizon).length === 0;
  const next = foresee(state, events, stamp);
  if (isPointless && openCriteria(next).length === 0) return alreadyMet(state.slug);
  const { status, reason } = state.standing;
  if (reason === 'budget' && overBudget(state)) return [...events, ...become(overBudget(next) ?? BUDGET_RAISED)];
  const answered = status === 'draft' || reason === 'approval' || reason === 'confirmation' || reason === 'disputed';
  return [...events, ...become(answered || status === 'running' ? standing('ready') : null)];
}

export function alreadyMet(slug: string): Refusal {
  return new Refusal(
    'already_met',
    'Every check passes already, so passing them would prove nothing.',
    'Add a test that fails today; or require the agent to, with `new-tests: true` (--new-tests); or add a command, ' +
      `a bound (at-most, at-least) or a question (ask) to goals/${slug}/goal.yaml. Then run \`goalseal sign ${slug}\`.`,
  );
}

export function resume(state: GoalState, { note, killSwitch }: CommandOf<'resume'>, { at }: Stamp): Decision {
  const { slug, standing: now } = state;
  if (now.status === 'draft') return wrongStatus(state, 'there is nothing to resume');
  if (state.gate.unsettled) return barredBy(slug, unknownEffect(state.gate.unsettled));
  const needsAnswer = now.reason === 'confirmation' || now.reason === 'approval';
  if (needsAnswer && note === null) return wrongStatus(state, 'it needs your answer');
  const stopFile = killed(killSwitch);
  if (stopFile) return new Refusal('wrong_status', stopFile.detail, `Remove it, then run \`goalseal resume ${slug}\`.`);
  // Checks cost no budget, so a last turn that was never judged may still be.
  const overall = { ...state, occurrence: NO_OCCURRENCE };
  const spent = expired(state, at) ?? (state.stale && now.reason !== 'budget' ? null : overBudget(overall));
  if (spent) return barredBy(slug, spent);
  const { pending } = state.inquiry;
  if (pending !== null) return [{ type: 'told', source: pending, answer: note ?? '' }, { type: 'resumed' }];
  if (note === null) return [{ type: 'resumed' }];
  // The agent has yet to hear an earlier note, such as the reason for a rejection.
  return [
    { type: 'resumed' },
    { type: 'noted', note: lastBytes(`${state.note ?? ''}\n${note}`.trim(), MAX_NOTE_BYTES) },
  ];
}

function barredBy(slug: string, bar: Standing): Refusal {
  return new Refusal('wrong_status', bar.detail, nextMove(slug, bar) ?? '');
}

/** The criteria that an answer is about: those named, or all that wait for one. */
export function awaitingAnswer(state: GoalState, named: readonly string[]): string[] | Refusal {
  if (state.standing.reason !== 'confirmation') return wrongStatus(state, 'nothing waits for your answer');
  const open = unconfirmed(state);
  const unknown = named.filter((id) => !open.includes(id));
  if (unknown.length === 0) return named.length > 0 ? [...new Set(named)] : open;
  return new Refusal(
    'bad_input',
    `${listOf(unknown)} does not wait for an answer.`,
    `Choose from: ${listOf(open, 20)}.`,
  );
}

/** Before a step, only what that step needs is asked. */
function unconfirmed(state: GoalState): string[] {
  const needs = state.gate.request?.needs;
  return openCriteria(state).flatMap(({ id, by }) =>
    (by === 'person' || !state.signature) && (needs?.includes(id) ?? true) ? id : [],
  );
}

export function approve(state: GoalState, command: CommandOf<'approve'>, stamp: Stamp): Decision {
  if (command.step) return approveStep(state, command.step);
  const criteria = awaitingAnswer(state, command.criteria);
  if (criteria instanceof Refusal) return criteria;
  const events: GoalEvent[] = [
    ...editsUpTo(state, command.snapshot),
    { type: 'answered', criteria, verdict: 'met', summary: `confirmed by ${stamp.actor.name}` },
  ];
  const isAnswered = unconfirmed(state).every((id) => criteria.includes(id));
  return [...events, ...become(isAnswered ? standing('ready') : null)];
}

export function reject(state: GoalState, command: CommandOf<'reject'>, stamp: Stamp): Decision {
  const because = command.reason ? `: ${command.reason}` : '.';
  const { request } = state.gate;
  if (state.standing.reason === 'approval' && request) {
    const note = `${stamp.actor.name} rejected ${request.action}${because}`;
    return [{ type: 'rejected', action: request.action }, { type: 'noted', note }, ...become(waiting('blocked', note))];
  }
  if (state.standing.reason === 'disputed') {
    const upheld = `${stamp.actor.name} upheld the checks as they were signed${because}`;
    return [{ type: 'noted', note: upheld }, ...become(waiting('blocked', upheld))];
  }
  const criteria = awaitingAnswer(state, command.criteria);
  if (criteria instanceof Refusal) return criteria;
  const detail = `${stamp.actor.name} rejected ${listOf(criteria)}${because}`;
  return [
    { type: 'answered', criteria, verdict: 'not_met', summary: `rejected by ${stamp.actor.name}${because}` },
    { type: 'noted', note: detail },
    ...become(waiting('blocked', detail)),
  ];
}

export function close(state: GoalState): Decision {
  const { slug, gate, standing: now } = state;
  // A trespass is accepted by `resume` alone, and must not slip into `done` this way.
  if (now.status === 'draft' || now.reason === 'scope') return wrongStatus(state, 'it cannot be closed');
  return gate.unsettled ? barredBy(slug, unknownEffect(gate.unsettled)) : become(standing('ready'));
}

/** Gives up one occurrence, so that a series need not end with what went wrong in it. */
export function skip(state: GoalState, { actor }: Stamp): Decision {
  const { slug, gate, occurrence, standing: now } = state;
  if (!occurrence.isOpen || now.reason === 'scope') return wrongStatus(state, 'it has no occurrence to skip');
  if (gate.unsettled) return barredBy(slug, unknownEffect(gate.unsettled));
  return endOccurrence(state, `was skipped by ${actor.name}`, true);
}

export function cancel({ reason }: CommandOf<'cancel'>): Decision {
  return become(standing('cancelled', reason));
}

export function rewind(state: GoalState, { from, to, target }: CommandOf<'rewind'>): Decision {
  const { status, reason } = state.standing;
  // What was waiting to be confirmed is gone, and what was proved is no longer what is there.
  const reopened = reason === 'confirmation' || reason === 'approval' ? standing('ready') : null;
  const past = status === 'done' ? standing('done', `It was met; its files were then rewound to ${target}.`) : null;
  return [...editsUpTo(state, from), { type: 'rewound', from, to, target }, ...become(reopened ?? past)];
}
