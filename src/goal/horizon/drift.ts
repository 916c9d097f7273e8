import { isFinal } from '../state/standing.ts';
import type { GoalState } from '../state/state.ts';
import { count, listOf, oneLine } from '../text.ts';
import { formatCount, formatTime } from '../units.ts';
import type { HorizonRecord } from './record.ts';
import type { Reached, Surroundings } from './surroundings.ts';
import { type HorizonTerms, linkedGoals } from './terms.ts';

const DAY_MS = 86_400_000;

export interface Drift {
  kind: 'timeline' | 'scope' | 'approach' | 'dependency' | 'priority';
  /** A sentence for a person, with the figures in it. */
  cause: string;
  figures: Record<string, number>;
}

interface Subject {
  state: GoalState;
  record: HorizonRecord;
  terms: HorizonTerms;
  reached: Reached[];
  around: Surroundings;
}

export function driftOf(subject: Subject): Drift[] {
  if (isFinal(subject.state.standing)) return [];
  return [timeline, scope, approach, changedFiles, changedGoals, priority].flatMap((find) => find(subject));
}

/**
 * The pace is the mean time for each milestone gained since `start`. While the next is overdue at that pace, it is
 * taken as met now, so a standstill shows too. With none gained, `finish` is only the earliest that it could be.
 */
export function projectedFinish(
  start: number,
  reached: readonly Reached[],
  now: number,
): { finish: number | null; gained: number; left: number } {
  const gains = reached.flatMap(({ at }) => (at !== null && at > start ? at - start : []));
  const [gained, left] = [gains.length, reached.filter(({ at }) => at === null).length];
  const pace = Math.max((now - start) / (gained + 1), ...gains.map((ms) => ms / gained));
  return { finish: left > 0 ? Math.round(start + pace * (gained + left)) : null, gained, left };
}

export function formatDay(at: number): string {
  return formatTime(at).slice(0, 10);
}

function daysIn(ms: number): number {
  return Number((ms / DAY_MS).toFixed(ms < 10 * DAY_MS ? 1 : 0));
}

function timeline({ record, terms, reached, around: { now } }: Subject): Drift[] {
  const late = (what: string, target: number): Drift => {
    const daysLate = daysIn(now - target);
    const cause = `${what} was due on ${formatDay(target)}, ${count(daysLate, 'day')} ago.`;
    return { kind: 'timeline', cause, figures: { daysLate } };
  };
  if (now > terms.target) return [late('The goal', terms.target)];
  const missed = reached.flatMap(({ milestone: { id, target }, at }) =>
    at === null && target !== null && now > target ? late(`Milestone ${id}`, target) : [],
  );
  const { finish, gained, left } = projectedFinish(record.first.at, reached, now);
  if (finish === null || finish <= terms.target) return missed;
  const [days, daysLate] = [daysIn(now - record.first.at), daysIn(finish - terms.target)];
  const cause =
    `${count(gained, 'milestone')} in ${count(days, 'day')}, with ${left} left: at that rate it ends ` +
    `${gained > 0 ? 'on' : 'no sooner than'} ${formatDay(finish)}, ${count(daysLate, 'day')} after the target.`;
  return [{ kind: 'timeline', cause, figures: { gained, left, days, daysLate } }, ...missed];
}

function scope({ state, record: { first }, terms, around }: Subject): Drift[] {
  const signed = state.terms.criteria.map(({ id }) => id);
  const added = [
    ...signed.filter((id) => !first.criteria.includes(id)),
    ...linkedGoals(terms).flatMap((slug) => (first.goals.includes(slug) ? [] : `goal ${slug}`)),
    ...around.unsigned.flatMap((id) => (signed.includes(id) ? [] : `${id} (not signed yet)`)),
  ];
  if (added.length === 0) return [];
  const original = first.criteria.length + first.goals.length;
  const cause = `${added.length} added to the ${original} signed on ${formatDay(first.at)}: ${listOf(added)}.`;
  return [{ kind: 'scope', cause, figures: { original, added: added.length } }];
}

function approach({ record }: Subject): Drift[] {
  return record.assumptions.flatMap(({ number, text, refuted }): Drift[] => {
    if (!refuted) return [];
    const because = refuted.because.replace(/(?<![.!?…])$/, '.');
    const cause = `Assumption ${number}, "${oneLine(text, 120)}", was refuted on ${formatDay(refuted.at)}: ${because}`;
    return [{ kind: 'approach', cause, figures: { assumption: number, assumptions: record.assumptions.length } }];
  });
}

function changedFiles({ record, around }: Subject): Drift[] {
  return record.baseline.files.flatMap(({ path, mark: then }): Drift[] => {
    const now = around.markOf(path);
    if (now?.digest === then?.digest) return [];
    const figures = { bytesThen: then?.bytes ?? 0, bytesNow: now?.bytes ?? 0 };
    const change = now && then ? 'changed' : now ? 'appeared' : 'was removed';
    const sizes = `${formatCount(figures.bytesThen)} to ${formatCount(figures.bytesNow)} bytes`;
    return [{ kind: 'dependency', cause: `${oneLine(path, 200)} ${change} since signing, from ${sizes}.`, figures }];
  });
}

function changedGoals({ record, terms, around }: Subject): Drift[] {
  return record.baseline.goals.flatMap(({ slug, revision, status }): Drift[] => {
    const other = around.stateOf(slug);
    const figures = { revisionThen: revision, revisionNow: other?.signature?.revision ?? 0 };
    const now = other?.standing.status;
    // A linked goal is meant to be signed and finished, so neither is drift.
    const hasEnded = now !== status && (now === 'cancelled' || (now === 'done' && terms.track.goals.includes(slug)));
    const isAmended = figures.revisionNow > Math.max(1, revision);
    const change = hasEnded ? `became ${now}` : isAmended && `was amended to revision ${figures.revisionNow}`;
    return change ? [{ kind: 'dependency', cause: `The goal ${slug} ${change} since signing.`, figures }] : [];
  });
}

function priority({ state, record, terms, around }: Subject): Drift[] {
  const movedAt = (slug: string): number => {
    const other = around.stateOf(slug);
    return other?.horizon?.touchedAt ?? other?.updatedAt ?? 0;
  };
  const own = [state.slug, ...linkedGoals(terms)];
  const touchedAt = Math.max(record.touchedAt, ...own.map(movedAt));
  if (around.now - touchedAt < terms.idleMs) return [];
  const moved = around.slugs.filter((slug) => !own.includes(slug) && movedAt(slug) > touchedAt);
  if (moved.length === 0) return [];
  const idleDays = daysIn(around.now - touchedAt);
  const cause = `Untouched for ${count(idleDays, 'day')}, while ${count(moved.length, 'other goal')} moved: ${listOf(moved, 3)}.`;
  return [{ kind: 'priority', cause, figures: { idleDays, moved: moved.length } }];
}
