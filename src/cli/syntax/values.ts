import { InvalidArgumentError } from '@commander-js/extra-typings';
import { parseDuration } from '../../goal/units.ts';

const MOST_JOBS = 256;

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function number(value: string): number {
  if (/^(\d{1,15}(\.\d*)?|\.\d+)$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a number in plain digits.');
}

export function rewindTarget(value: string): 'start' | 'best' | number {
  if (value === 'start' || value === 'best') return value;
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give start, best, or the number of an iteration.');
}

export function whole(least = -Infinity, most = Infinity): (value: string) => number {
  const range = most < Infinity ? ` from ${least} to ${most}` : least > -Infinity ? ` of ${least} or more` : '';
  return (value) => {
    if (/^-?\d{1,15}$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number${range}, in plain digits.`);
  };
}

export const jobs = whole(1, MOST_JOBS);

export function duration(value: string): number {
  const ms = parseDuration(value);
  if (ms) return ms;
  throw new InvalidArgumentError('Give a length of time with a unit, such as 90s or 8h.');
}
