import { owesReview } from '../machine/conclude.ts';
import type { Phase, Provider, Reasoning } from '../state/cycle.ts';
import { type Grant, liveGrants } from '../state/gate.ts';
import { expiryOf } from '../state/series.ts';
import { isFinal } from '../state/standing.ts';
import type { GoalState } from '../state/state.ts';
import { count } from '../text.ts';
import { formatTime } from '../units.ts';

/** Where in its cycle a goal is, and on whose authority it acts. */
export interface Bearings {
  /** The one under way, or else the next. */
  phase: Phase | null;
  /** Who has to move. */
  owner: 'person' | 'clock' | 'runtime' | 'agent' | null;
  provider: Provider | null;
  /** What may run unasked, and until when, in words. */
  authority: string;
  grants: (Omit<Grant, 'expires'> & { expires: string })[];
  lastAction: string | null;
  /** The step that is under way, waits for a person, or may or may not have happened. */
  pending: { action: string; state: 'running' | 'waiting' | 'approved' | 'unknown'; digest: string } | null;
  actions: { done: number; outward: number; most: number | null; mostOutward: number | null };
  /** `isQuiet`: the last occurrence found nothing new, so it ran no check. */
  series: { occurrence: number; expires: string; isQuiet: boolean } | null;
}

export function isPhaseDue({ terms, cycle, spec }: GoalState, phase: Reasoning): boolean {
  return terms.phases.includes(phase) && (phase === 'spec' ? !spec?.approved : !cycle.documents[phase]);
}

export function bearingsOf(state: GoalState, now: number): Bearings {
  const { gate, terms, acted, attempts, occurrence, createdAt } = state;
  const grants = liveGrants(gate, now).map((grant) => ({ ...grant, expires: formatTime(grant.expires) }));
  const last = attempts.at(-1);
  const signed = terms.isAlwaysGated ? 'every step needs approval' : 'local work only';
  const expires = terms.schedule && formatTime(expiryOf(terms.schedule, createdAt));
  return {
    phase: phaseOf(state),
    owner: ownerOf(state),
    provider: state.provider,
    authority: [expires ? `${signed}, until ${expires}` : signed, ...grants.map(describeGrant)].join('; '),
    grants,
    lastAction: last ? `${last.action ?? "the agent's turn"} in iteration ${last.iteration}` : null,
    pending: pendingOf(state),
    actions: {
      done: acted.actions,
      outward: acted.outward,
      most: terms.actionCaps.actions ?? null,
      mostOutward: terms.actionCaps.outward ?? null,
    },
    series: expires ? { occurrence: occurrence.number, expires, isQuiet: isQuiet(state) } : null,
  };
}

function isQuiet({ occurrence, usage, evidence }: GoalState): boolean {
  return !occurrence.isOpen && occurrence.number > 0 && usage.iterations < occurrence.firstIteration && !evidence[0];
}

function describeGrant({ id, actions, except, count: left, expires, by }: Bearings['grants'][number]): string {
  const but = except.length > 0 ? ` except ${except.join(', ')}` : '';
  return `grant ${id} from ${by}: ${actions.join(', ')}${but}, ${count(left, 'time')} more until ${expires}`;
}

function phaseOf(state: GoalState): Phase | null {
  const { standing, signature, effects, terms, occurrence } = state;
  if (!signature || isFinal(standing)) return null;
  if (effects[0]) return effects[0].phase ?? 'act';
  if (terms.schedule && !occurrence.isOpen) return terms.phases.includes('observe') ? 'observe' : 'review';
  if ((state.stale && state.cycle.unreviewed) || owesReview(state) || standing.reason === 'confirmation')
    return 'review';
  return terms.phases.find((phase) => phase !== 'review' && isPhaseDue(state, phase)) ?? 'act';
}

function ownerOf({ standing, effects: [open] }: GoalState): Bearings['owner'] {
  if (isFinal(standing)) return null;
  if (standing.status === 'running') return open && open.step?.by !== 'command' ? 'agent' : 'runtime';
  return standing.reason === 'until' ? 'clock' : 'person';
}

function pendingOf({ effects, gate, standing }: GoalState): Bearings['pending'] {
  const open = effects[0]?.step;
  const candidates = [
    [standing.reason === 'unknown_effect' ? 'unknown' : 'running', open],
    ['unknown', gate.unsettled],
    ['waiting', gate.request],
    ['approved', gate.approval?.step],
  ] as const;
  const [state, step] = candidates.find(([, candidate]) => candidate) ?? [];
  return state && step && !isFinal(standing) ? { action: step.action, state, digest: step.digest } : null;
}
