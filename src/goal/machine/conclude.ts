import { heldByLinks } from '../horizon/milestones.ts';
import { describeUse, METER_NAMES, type Meter, spentMeter } from '../state/budget.ts';
import { expiryOf, usageOf } from '../state/series.ts';
import { halted, type Standing, standing, waiting } from '../state/standing.ts';
import { budgetLeft, evidenceFor, type GoalState, openCriteria } from '../state/state.ts';
import { count, listOf } from '../text.ts';
import { formatTime } from '../units.ts';
import type { KillSwitch } from './commands.ts';
import { become } from './event-builders.ts';
import type { GoalEvent } from './events.ts';

/** How the run ends on fresh evidence, or null to go on. This is the only route to `done`. */
export function conclude(state: GoalState, alarm: Standing | null): Standing | null {
  if (!alarm && owesReview(state)) return null;
  const held = heldByLinks(state);
  if (held) return held;
  const { terms, review, occurrence, cycle } = state;
  const open = openCriteria(state);
  const isSealed = terms.criteria.every(({ id, by }) => by !== 'command' || evidenceFor(state, id)?.sealed);
  const isSettled =
    review.issues.every(({ status }) => status === 'closed') && !state.effects[0] && !state.gate.unsettled;
  const isIdle = cycle.documents.decide !== undefined && cycle.choice === null;
  const owesNews = occurrence.hasNews && !isIdle;
  if (open.length === 0 && isSealed && isSettled && !owesNews) return standing('done', 'Every criterion is met.');
  if (state.deferred) return state.deferred;
  const owesTurn = owesNews || (!isIdle && (state.usage.iterations === 0 || state.note !== null));
  if (open.length > 0 && open.every(({ by }) => by === 'person') && !owesTurn) return toConfirm(open);
  // The agent first hears a user's note, which may be the answer to this same dispute.
  const removal = state.note === null && state.evidence.find(({ needsApproval }) => needsApproval);
  if (removal) return waiting('disputed', `${removal.criterion}: ${removal.summary}.`);
  return alarm ?? overBudget(state) ?? stalled(state);
}

export function toConfirm(criteria: readonly { id: string }[]): Standing {
  return waiting('confirmation', `Only a person can confirm what is left: ${listOf(criteria.map(({ id }) => id))}.`);
}

/** Rubrics are judged once the work is otherwise ready, and once for each state of the files. */
export function rubricsToJudge(state: GoalState): string[] {
  const open = openCriteria(state);
  const isReady = open.every(({ by, isOutward }) => isOutward || by === 'model' || by === 'person');
  if (!isReady || state.occurrence.hasNews) return [];
  return open.flatMap(({ id, by }) => (by === 'model' && !evidenceFor(state, id) ? id : []));
}

export function owesReview(state: GoalState): boolean {
  if (state.standing.status !== 'running' || state.deferred?.reason === 'agent_failed' || state.deferred?.until)
    return false;
  return (state.cycle.unreviewed && state.terms.phases.includes('review')) || rubricsToJudge(state).length > 0;
}

/** The events of an ending. What would make a goal done ends one occurrence of a series. */
export function endWith(state: GoalState, ending: Standing | null): GoalEvent[] {
  if (ending?.status !== 'done' || !state.terms.schedule) return become(ending);
  return endOccurrence(state, 'met every criterion');
}

export function endOccurrence(
  { occurrence, usage, deferred }: GoalState,
  outcome: string,
  isSkipped?: true,
): GoalEvent[] {
  const { number, next, firstIteration } = occurrence;
  const rest = deferred?.status === 'paused' ? deferred : waiting('until', `Occurrence ${number} ${outcome}.`, next);
  return [{ type: 'occurrence_ended', number, isQuiet: usage.iterations < firstIteration, isSkipped }, ...become(rest)];
}

export function expired({ terms: { schedule }, createdAt }: GoalState, now: number): Standing | null {
  const expiry = schedule ? expiryOf(schedule, createdAt) : Infinity;
  return now < expiry
    ? null
    : halted('budget', `The series expired at ${formatTime(expiry)}. To go on, sign a later \`expires\`.`);
}

export function overBudget(state: GoalState, exempt: Meter | null = null): Standing | null {
  const meter = spentMeter({ ...budgetLeft(state), ...(exempt && { [exempt]: 1 }) });
  if (!meter) return null;
  const { terms, usage, occurrence } = state;
  const name = METER_NAMES[meter];
  if (!terms.schedule || usage[meter] >= (terms.budget[meter] ?? Infinity)) {
    return halted('budget', `The budget is spent: ${name} ${describeUse(meter, terms.budget, usage)}.`);
  }
  const use = describeUse(meter, terms.schedule.each, usageOf(occurrence, usage));
  return halted('budget', `This occurrence has spent its budget: ${name} ${use}. To resume gives it as much again.`);
}

function stalled({ progress, terms, attempts }: GoalState): Standing | null {
  if (progress.idle < terms.stallAfter) return null;
  const { said, changed } = attempts.at(-1) ?? {};
  const hint = said && changed?.total === 0 ? ` The last changed nothing, and said: ${said}` : '';
  return halted('stalled', `${count(progress.idle, 'iteration')} in a row brought the checks no closer.${hint}`);
}

export function killed(killSwitch: KillSwitch): Standing | null {
  if (killSwitch === 'clear') return null;
  return halted('stopped', killSwitch === 'thrown' ? 'goals/STOP exists.' : 'goals/STOP could not be looked for.');
}
