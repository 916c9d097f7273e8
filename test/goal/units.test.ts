import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nextDue } from '../../src/goal/contract/schedule.ts';
import { dailyAt, listIn } from '../../src/goal/intake/answers.ts';
import { formatDuration, formatTime, formatUsd, parseDuration, parseTime, toMicroUsd } from '../../src/goal/units.ts';
import { holds } from '../support/property.ts';

test.each([
  ['90s', 90_000],
  ['10 minutes', 600_000],
  ['1h30m', 5_400_000],
  [' 1 Hour, 30 min ', 5_400_000],
  ['1.5h', 5_400_000],
])('"%s" is %i ms', (text, millis) => expect(parseDuration(text)).toBe(millis));

test.each([
  '',
  '30',
  '0s',
  '-5m',
  '1h30',
  '1,5h',
  '1:30',
  '2 fortnights',
  '1e3s',
  '280000 years',
  `${'9'.repeat(30)}d`,
])('"%s" is not a duration', (text) => expect(parseDuration(text)).toBeNull());

test('a duration under an hour reads back from how it is shown', () => {
  holds(fc.property(fc.integer({ min: 1, max: 3599 }), (s) => parseDuration(formatDuration(s * 1000)) === s * 1000));
});

test('money reads back exactly from how it is shown', () => {
  holds(
    fc.property(fc.integer({ min: 0, max: 1e15 }), (micro) => toMicroUsd(Number(formatUsd(micro).slice(1))) === micro),
  );
});

const upTo = (max: number) => fc.integer({ min: 0, max });
const moment = fc.integer({ min: 1e9, max: 4e9 }).map((seconds) => seconds * 1000);

test('a duration is the sum of its parts, however they are spelled', () => {
  const units = Object.entries({
    s: 1e3,
    ' sec': 1e3,
    m: 6e4,
    ' Minutes': 6e4,
    H: 36e5,
    ' hours': 36e5,
    ' day': 864e5,
  });
  const parts = fc.array(fc.tuple(fc.integer({ min: 1, max: 999 }), fc.constantFrom(...units)), { minLength: 1 });
  holds(
    fc.property(parts, fc.constantFrom('', ' ', ', '), (all, gap) => {
      const text = all.map(([amount, [unit]]) => amount + unit).join(gap);
      expect(parseDuration(text)).toBe(all.reduce((sum, [amount, [, size]]) => sum + amount * size, 0));
    }),
  );
});

test('a time reads back from how it is shown, in any zone', () => {
  holds(
    fc.property(moment, upTo(9), (at, hours) => {
      expect(parseTime(formatTime(at))).toBe(at);
      expect(parseTime(formatTime(at).replace('T', ' ').replace('Z', ` -0${hours}:30`))).toBe(
        at + (hours + 0.5) * 36e5,
      );
    }),
  );
});

test('a date is the end of its day, and only a day of the calendar is one', () => {
  holds(
    fc.property(
      upTo(200),
      upTo(13),
      fc.constantFrom(0, 1, 28, 29, 30, 31, 32),
      fc.constantFrom(...'-/.'),
      (years, month, day, gap) => {
        const end = new Date(Date.UTC(2000 + years, month - 1, day, 23, 59, 59));
        const exists = end.getUTCMonth() === month - 1 && end.getUTCDate() === day;
        expect(parseTime([2000 + years, month, day].join(gap))).toBe(exists ? end.getTime() : null);
      },
    ),
  );
});

test('a time of day, on either clock, comes due when that time next comes', () => {
  holds(
    fc.property(upTo(23), upTo(59), fc.boolean(), moment, (hour, minute, hasHalf, now) => {
      const minutes = String(minute).padStart(2, '0');
      const text = hasHalf ? `${hour % 12 || 12}:${minutes} ${hour < 12 ? 'a.m.' : 'PM'}` : `${hour}:${minutes}`;
      const today = new Date(now).setUTCHours(hour, minute, 0, 0);
      expect(nextDue(dailyAt(text), 'UTC', now)).toBe(today > now ? today : today + 864e5);
    }),
    50,
  );
});

test('an interval comes due within its length, however early or late the tick', () => {
  holds(
    fc.property(moment, fc.integer({ min: -1e7, max: 1e7 }), (due, late) => {
      const wait = nextDue('1h', undefined, due + late, due) - (due + late);
      return wait > 0 && wait <= 36e5;
    }),
  );
});

test('a list of addresses reads back, with the commas that they hold', () => {
  const addresses = fc.array(fc.stringMatching(/^https:\/\/a\.org\/[a-z,;]{0,6}z$/));
  holds(
    fc.property(
      addresses,
      fc.constantFrom(',', ', ', '; ', '\r\n'),
      (all, gap) => void expect(listIn(all.join(gap))).toEqual(all),
    ),
  );
});
