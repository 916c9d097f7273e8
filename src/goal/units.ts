import ms, { type StringValue } from 'ms';

/** Added to today, it must still give a date. */
const LONGEST_MS = 8e15;
const DURATION_PART = /(\d+(?:\.\d+)?) ?([a-z]+)[, ]*/gy;

/** Milliseconds in "90s", "10 minutes" or "1h30m". A bare number has no unit, so it is not a duration. */
export function parseDuration(text: string): number | null {
  const tidy = text.trim().toLowerCase();
  const parts = [...tidy.matchAll(DURATION_PART)];
  if (parts.map(([part]) => part).join('') !== tidy) return null;
  const total = Math.round(parts.reduce((sum, [, amount, unit]) => sum + ms(`${amount}${unit}` as StringValue), 0));
  return total > 0 && total <= LONGEST_MS ? total : null;
}

/** An ISO 8601 date or time, in UTC unless it says otherwise. A date alone is the end of that day. */
export function parseTime(text: string): number | null {
  const [, year, month = '', day = '', clock = '23:59:59', zone = 'Z'] =
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[t ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|[+-]\d\d:\d\d)?)?$/i.exec(
      text.trim(),
    ) ?? [];
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const time = Date.parse(`${date}T${clock}${zone.toUpperCase()}`);
  // The parser would roll 30 February over into March.
  return Number.isNaN(time) || new Date(date).getUTCDate() !== Number(day) ? null : time;
}

export function formatDuration(millis: number): string {
  if (millis < 9_950) return `${Number((millis / 1000).toFixed(millis < 100 ? 3 : 1))}s`;
  const seconds = Math.round(millis / 1000);
  const parts: [number, string][] = [
    [Math.floor(seconds / 86_400), 'd'],
    [Math.floor(seconds / 3600) % 24, 'h'],
    [Math.floor(seconds / 60) % 60, 'm'],
    [seconds % 60, 's'],
  ];
  return parts
    .filter(([amount]) => amount > 0)
    .slice(0, 2)
    .map((part) => part.join(''))
    .join(' ');
}

/** Money is held as whole millionths of a dollar, so that sums and comparisons are exact. */
export function toMicroUsd(usd: number): number {
  return Math.round(usd * 1e6);
}

export function toUsd(microUsd: number): number {
  return microUsd / 1e6;
}

export function formatUsd(microUsd: number): string {
  const fraction = String(microUsd % 1e6).padStart(6, '0');
  return `$${Math.floor(microUsd / 1e6)}.${fraction.replace(/0{1,4}$/, '')}`;
}

// Not Intl: loading it would cost `status` a third of its time.
export function formatCount(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatTime(epochMs: number): string {
  return `${new Date(epochMs).toISOString().slice(0, -'.000Z'.length)}Z`;
}
