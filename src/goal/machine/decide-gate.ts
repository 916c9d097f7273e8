import { Refusal } from '../refusal.ts';
import { AGENT_STEP, type Step } from '../state/course.ts';
import { type Authority, authorityFor, liveGrants } from '../state/gate.ts';
import { halted, type Standing, standing, waiting } from '../state/standing.ts';
import { evidenceFor, type GoalState, holds, openCriteria } from '../state/state.ts';
import { listOf } from '../text.ts';
import { wrongStatus } from './authority.ts';
import type { CommandOf, Decision, Stamp } from './commands.ts';
import { toConfirm } from './conclude.ts';
import { become, editsUpTo } from './event-builders.ts';
import type { GoalEvent } from './events.ts';

const MAX_GRANTS = 20;

const REQUESTS = {
  local: 'waits for approval, as every step of this goal does',
  outward: 'is outward, so it waits for approval or a grant',
  irreversible: 'is outward and cannot be undone, so it waits for approval',
};

/** The authority on which a step may begin, or the events that hold it back. */
export function passGate(state: GoalState, step: Step, now: number): Authority | GoalEvent[] {
  const { terms } = state;
  const isMasked = (fact: string): boolean =>
    step.reach !== 'local' &&
    terms.criteria.some(({ id, by }) => id === fact && by === 'command') &&
    !evidenceFor(state, fact)?.sealed;
  const lacking = step.needs.filter((fact) => !holds(state, fact) || isMasked(fact));
  const toAsk = terms.criteria.filter(({ id, by }) => by === 'person' && lacking.includes(id));
  if (lacking.length > toAsk.length) return become(halted('stalled', `${step.action} still needs ${listOf(lacking)}.`));
  // Nobody is asked to approve what the budget would then refuse.
  const spent = overActionCap(state, step);
  if (spent) return become(spent);
  const authority = toAsk.length > 0 ? null : authorityIn(state, step, now);
  if (authority) return authority;
  const wait = toAsk.length > 0 ? toConfirm(toAsk) : waiting('approval', requestFor(state, step));
  return [{ type: 'person_needed', step }, ...become(wait)];
}

/** The criteria that an outward step has met once, and that no longer hold. */
function lapsed(state: GoalState, { action, gives }: Step): string[] {
  if (!state.course.lasting.includes(action)) return [];
  return openCriteria(state).flatMap(({ id }) => (gives.includes(id) ? id : []));
}

// A check that fails for a moment must not have a grant pay or publish twice.
function authorityIn(state: GoalState, step: Step, now: number): Authority | null {
  const gate = lapsed(state, step).length > 0 ? { ...state.gate, grants: [] } : state.gate;
  return authorityFor(gate, step, state.terms.isAlwaysGated, now);
}

function requestFor(state: GoalState, step: Step): string {
  if (step.action === AGENT_STEP) return `The agent's next turn ${REQUESTS.local}.`;
  const lost = listOf(lapsed(state, step));
  const again = `has already succeeded, but ${lost} no longer holds. To run it again needs approval`;
  return `The action ${step.action} ${lost ? again : REQUESTS[step.reach]}.`;
}

function overActionCap({ terms: { actionCaps }, acted }: GoalState, { action, reach }: Step): Standing | null {
  const counted =
    action === AGENT_STEP ? [] : reach === 'local' ? (['actions'] as const) : (['actions', 'outward'] as const);
  const meter = counted.find((name) => acted[name] >= (actionCaps[name] ?? Infinity));
  return meter ? halted('budget', `The budget is spent: ${meter} ${acted[meter]} of ${actionCaps[meter]}.`) : null;
}

export function approveStep(state: GoalState, step: Step): Decision {
  const isWaiting = state.standing.reason === 'approval' && state.gate.request?.action === step.action;
  if (!isWaiting) return wrongStatus(state, `${step.action} does not wait for approval`);
  return [...editsUpTo(state, step.snapshot), { type: 'approved', step }, ...become(standing('ready'))];
}

export function settle(state: GoalState, { happened }: CommandOf<'settle'>): Decision {
  const step = state.gate.unsettled;
  if (!step) return wrongStatus(state, 'there is no unknown effect to settle');
  const ready = state.standing.reason === 'unknown_effect' ? standing('ready') : null;
  return [{ type: 'settled', step, happened }, ...become(ready)];
}

export function grant(state: GoalState, command: CommandOf<'grant'>, { actor, at }: Stamp): Decision {
  const { signature, gate, slug } = state;
  if (!signature && !state.session) return wrongStatus(state, 'there is nothing to grant');
  if (liveGrants(gate, at).length >= MAX_GRANTS) {
    return new Refusal(
      'bad_input',
      `${slug} has ${MAX_GRANTS} grants already.`,
      `Run \`goalseal revoke ${slug}\` first.`,
    );
  }
  const given = { ...command.grant, id: gate.granted + 1, by: actor.name };
  const request = state.standing.reason === 'approval' ? gate.request : null;
  const covers = request && authorityIn({ ...state, gate: { ...gate, grants: [...gate.grants, given] } }, request, at);
  return [{ type: 'granted', grant: given }, ...become(covers ? standing('ready') : null)];
}

export function revoke({ gate, slug }: GoalState, { id }: CommandOf<'revoke'>): Decision {
  const grants = gate.grants.flatMap((one) => (id === undefined || one.id === id ? one.id : []));
  if (grants.length > 0 || gate.approval) return [{ type: 'revoked', grants }];
  return id === undefined ? [] : new Refusal('not_found', `${slug} has no grant ${id}.`, 'Its status lists them.');
}
