import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatDuration } from '../../../goal/units.ts';
import { report } from '../data.ts';

const MINUTE_MS = 60_000;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hour12: false });

export const dateOf = (at: number | string): string => DATE.format(new Date(at));
/** Dates in a goal file are days in UTC. */
export const dayOf = (at: number | string): string => DAY.format(new Date(at));
export const clockOf = (at: number): string => CLOCK.format(at);

/** Counts up while the tab is in view. */
export function useTicks(everyMs: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), everyMs);
    return (): void => clearInterval(timer);
  }, []);
  return ticks;
}

/** A report is read at some later time, so it gives dates. */
export function Ago({ at }: { at: number | string }): VNode {
  useTicks(MINUTE_MS / 2);
  const age = Date.now() - new Date(at).getTime();
  const ago = age < MINUTE_MS ? 'just now' : `${formatDuration(age).split(' ')[0]} ago`;
  return (
    <time dateTime={new Date(at).toISOString()} title={dateOf(at)}>
      {report ? dateOf(at) : ago}
    </time>
  );
}
