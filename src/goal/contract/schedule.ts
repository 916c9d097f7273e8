import { Cron } from 'croner';
import { parseDuration } from '../units.ts';

/** When a series next comes due after `now`. Null if `every` is neither a length of time nor a cron line that fires. */
export function nextDue(every: string, timezone: string | undefined, now: number, wasDue = now): number | null {
  const interval = parseDuration(every);
  // A tick always comes a little late, and counting from it would add that up.
  if (interval !== null) return (wasDue <= now && now < wasDue + interval ? wasDue : now) + interval;
  try {
    // With a colon, the library would take it for one date.
    const cron = every.includes(':') ? null : new Cron(every, { timezone: timezone ?? 'UTC' });
    return cron?.nextRun(new Date(now))?.getTime() ?? null;
  } catch {
    return null;
  }
}

export function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}
