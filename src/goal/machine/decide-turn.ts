import { METER_NAMES, type Meter, narrowed } from '../state/budget.ts';
import { isInDoubt, unknownEffect } from '../state/gate.ts';
import { halted, type Standing, standing, waiting } from '../state/standing.ts';
import { budgetLeft, type GoalState, isRunning } from '../state/state.ts';
import type { AgentRequest, TurnResult } from '../state/turn.ts';
import { wrongStatus } from './authority.ts';
import type { CommandOf, Decision, Stamp } from './commands.ts';
import { expired, killed, overBudget } from './conclude.ts';
import { passGate } from './decide-gate.ts';
import { become, editsUpTo } from './event-builders.ts';
import type { GoalEvent } from './events.ts';

const CLOCK_SLACK_MS = 5 * 60_000;
const FIRST_BACKOFF_MS = 60_000;
const MAX_RATE_LIMITS_IN_A_ROW = 8;

/** The gate before an effect. The ledger has checked its head and `decide` the lease. */
export function beginTurn(state: GoalState, command: CommandOf<'begin_turn'>, { at }: Stamp): Decision {
  const { phase, step } = command.intent;
  // Observing may come before the checks, so that a series with no news need not run them.
  if (!isRunning(state) || (state.stale && phase !== 'observe')) return [];
  const clock = at < state.updatedAt - CLOCK_SLACK_MS ? halted('interrupted', 'The clock jumped back.') : null;
  const doubt = state.gate.unsettled && unknownEffect(state.gate.unsettled);
  const isReview = phase === 'review';
  // The last permitted iteration can still win, and so can one that ended with a request.
  const bar =
    killed(command.killSwitch) ??
    clock ??
    doubt ??
    expired(state, at) ??
    (isReview ? null : state.deferred) ??
    overBudget(state, isReview ? 'iterations' : null);
  if (bar) return become(bar);
  const authority = step && passGate(state, step, at);
  if (Array.isArray(authority)) return authority;
  const reserved = { ...narrowed(budgetLeft(state), command.within), iterations: phase ? 0 : 1 };
  const intent = { ...command.intent, iteration: state.usage.iterations + Number(!isReview), reserved, authority };
  return [...editsUpTo(state, intent.snapshot), { type: 'turn_intended', intent, ms: command.ms }];
}

export function finishTurn(state: GoalState, { id, result, ms }: CommandOf<'finish_turn'>, { at }: Stamp): Decision {
  const intent = state.effects.find((effect) => effect.id === id);
  if (!intent) return wrongStatus(state, 'no such turn is open');
  const { phase, step, iteration } = intent;
  const { kind } = result.ending;
  const charged = !phase && kind !== 'rate_limited' && (kind !== 'failed' || result.changed.total > 0);
  const finished: GoalEvent = { type: 'turn_finished', id, iteration, result, charged, ms };
  // A trespass outranks green checks, and must not hide behind a stop.
  if (result.trespass) return [finished, ...become(halted('scope', result.trespass))];
  if (step && isInDoubt(step, result.ending)) return [finished, ...become(unknownEffect(step))];
  if (!isRunning(state) || step?.by === 'command') return [finished];
  // When an agent cannot reason, the built-in provider takes over.
  if (phase) return [finished, ...become(kind === 'failed' ? null : endingAfter(state, result, at))];
  const ending = state.deferred ? null : endingAfter(state, result, at);
  return ending ? [finished, { type: 'ending_deferred', standing: ending }] : [finished];
}

function endingAfter(state: GoalState, { ending, request, spend }: TurnResult, at: number): Standing | null {
  if (request) return granted(request);
  if (ending.kind === 'failed' && ending.overBudget && hadOnlyAShare(state))
    return standing('ready', `Its share of the batch's budget was too small. ${ending.message}`);
  if (ending.kind === 'failed') return halted(ending.overBudget ? 'budget' : 'agent_failed', ending.message);
  if (ending.kind === 'rate_limited') {
    if (state.rateLimitsInARow >= MAX_RATE_LIMITS_IN_A_ROW) return halted('agent_failed', ending.message);
    const backoff = at + FIRST_BACKOFF_MS * 2 ** state.rateLimitsInARow;
    return waiting('until', ending.message, ending.until !== null && ending.until > at ? ending.until : backoff);
  }
  const blind = (['tokens', 'microUsd'] as const).find((meter) => state.terms.budget[meter] && spend[meter] === null);
  if (!blind || ending.kind !== 'finished') return null;
  const name = METER_NAMES[blind];
  return halted(
    'budget',
    `The agent did not report ${name}, so that cap cannot be held. Have it report ${name}, or remove the cap.`,
  );
}

/** Whether the open turn reserved less than the goal's own budget would have allowed. */
function hadOnlyAShare(state: GoalState): boolean {
  const left = budgetLeft(state);
  const isCapped = (meter: Meter): boolean => state.effects.some(({ reserved }) => reserved[meter] !== null);
  return (['tokens', 'microUsd'] as const).some((meter) => isCapped(meter) && left[meter] !== 0);
}

function granted({ status, reason, until }: AgentRequest): Standing {
  const says = reason ? `The agent says: ${reason}` : `The agent reported "${status}" and gave no reason.`;
  if (status === 'pause') return standing('paused', says);
  if (status === 'waiting' && until !== null) return waiting('until', says, until);
  return waiting(status === 'disputed' ? 'disputed' : 'blocked', says);
}
