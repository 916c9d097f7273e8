import { type Budget, METERS, NO_USAGE, narrowed, remaining, type Usage } from './budget.ts';

export interface Schedule {
  /** A time, or how long after the first signature. */
  expires: { at: number } | { afterMs: number };
  /** The budget of one occurrence. It lies inside that of the series. */
  each: Budget;
}

/** The latest occurrence of a recurring goal. */
export interface Occurrence {
  number: number;
  isOpen: boolean;
  /** The usage of the series, and the workspace, when it began. */
  usage: Usage;
  snapshot: string;
  /** The first iteration that belongs to it. */
  firstIteration: number;
  /** There is news that no turn has dealt with. */
  hasNews: boolean;
  /** When the next one is due. */
  next: number;
}

export const NO_OCCURRENCE: Occurrence = {
  number: 0,
  isOpen: false,
  usage: NO_USAGE,
  snapshot: '',
  firstIteration: 1,
  hasNews: false,
  next: 0,
};

export function expiryOf({ expires }: Schedule, createdAt: number): number {
  return 'at' in expires ? expires.at : createdAt + expires.afterMs;
}

export function usageOf(occurrence: Occurrence, series: Usage): Usage {
  return { ...series, ...Object.fromEntries(METERS.map((meter) => [meter, series[meter] - occurrence.usage[meter]])) };
}

/** What the occurrence may still spend, given what the series may. */
export function leftOf(occurrence: Occurrence, { each }: Schedule, series: Usage, overall: Budget): Budget {
  return narrowed(overall, remaining(each, usageOf(occurrence, series)));
}
