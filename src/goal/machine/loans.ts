import { Refusal } from '../refusal.ts';
import { METER_NAMES, narrowed, spentMeter } from '../state/budget.ts';
import { isFinal } from '../state/standing.ts';
import { budgetLeft, type GoalState } from '../state/state.ts';
import { wrongStatus } from './authority.ts';
import type { CommandOf, Decision, Stamp } from './commands.ts';

const MOST_LOANS = 16;

/** Holds back part of the budget for work beside the loop, such as research. That work counts as no iteration. */
export function lend(state: GoalState, { id, wanted }: CommandOf<'lend'>, { actor }: Stamp): Decision {
  const { slug, standing, signature, loans, effects } = state;
  const isOpen = actor.kind === 'person' ? !isFinal(standing) : ['ready', 'running'].includes(standing.status);
  if (!signature || !isOpen) return wrongStatus(state, 'its budget cannot pay for this');
  const reserved = narrowed(budgetLeft(state), wanted);
  const meter = spentMeter({ ...reserved, iterations: 1 });
  if (!meter && loans.length < MOST_LOANS)
    return [{ type: 'lent', loan: { id, reserved: { ...reserved, iterations: 0 } } }];
  return new Refusal(
    'wrong_status',
    `${slug} has no ${METER_NAMES[meter ?? 'ms']} to spare in its budget.`,
    effects.length + loans.length > 0 ? 'Let the work that is under way finish.' : 'Raise the budget and sign again.',
  );
}

/** Books what was spent, and frees the rest. A loan is repaid once. */
export function repay({ loans }: GoalState, { id, spend, ms }: CommandOf<'repay'>): Decision {
  return loans.some((loan) => loan.id === id) ? [{ type: 'repaid', id, spend, ms }] : [];
}
