import { formatCount, formatDuration, formatUsd } from '../units.ts';

export const METERS = ['iterations', 'ms', 'tokens', 'microUsd'] as const;
export type Meter = (typeof METERS)[number];

/** A cap for each meter; null where there is none. */
export interface Budget {
  iterations: number;
  ms: number;
  tokens: number | null;
  microUsd: number | null;
}

/** Caps on some meters only. */
export type Caps = Partial<Record<Meter, number | null>>;

/** What one effect cost. Null means that nobody measured it, which is not zero. */
export interface Spend {
  tokens: number | null;
  microUsd: number | null;
  /** The effect was cut short, so these figures are only what had been seen by then. */
  partial?: boolean;
}

export const UNKNOWN_SPEND: Spend = { tokens: null, microUsd: null };

/** Sums of what was measured. A meter listed in `unknown` missed something, so its sum is a lower bound. */
export type Usage = Record<Meter, number> & { unknown: Meter[] };

export const NO_USAGE: Usage = { iterations: 0, ms: 0, tokens: 0, microUsd: 0, unknown: [] };

export const METER_NAMES: Record<Meter, string> = {
  iterations: 'iterations',
  ms: 'time',
  tokens: 'tokens',
  microUsd: 'usd',
};

export function formatAmount(meter: Meter, amount: number): string {
  if (meter === 'ms') return formatDuration(amount);
  return meter === 'microUsd' ? formatUsd(amount) : formatCount(amount);
}

export function addTime(usage: Usage, ms: number): Usage {
  return { ...usage, ms: usage.ms + ms };
}

export function addSpend(usage: Usage, spend: Spend): Usage {
  const missed = (['tokens', 'microUsd'] as const).filter((meter) => spend.partial || spend[meter] === null);
  return {
    ...usage,
    tokens: usage.tokens + (spend.tokens ?? 0),
    microUsd: usage.microUsd + (spend.microUsd ?? 0),
    unknown: METERS.filter((meter) => usage.unknown.includes(meter) || missed.some((other) => other === meter)),
  };
}

/** What is left after usage and open reservations. The result is itself a budget, which is how budgets nest. */
export function remaining(budget: Budget, usage: Usage, reserved: readonly Budget[] = []): Budget {
  const left = (meter: Meter, cap: number): number =>
    Math.max(0, cap - usage[meter] - reserved.reduce((sum, held) => sum + (held[meter] ?? 0), 0));
  return {
    iterations: left('iterations', budget.iterations),
    ms: left('ms', budget.ms),
    tokens: budget.tokens === null ? null : left('tokens', budget.tokens),
    microUsd: budget.microUsd === null ? null : left('microUsd', budget.microUsd),
  };
}

/** A budget inside a larger one. */
export function narrowed(budget: Budget, caps: Caps = {}): Budget {
  const lower = METERS.filter((meter) => (caps[meter] ?? Infinity) < (budget[meter] ?? Infinity));
  return { ...budget, ...Object.fromEntries(lower.map((meter) => [meter, caps[meter]])) };
}

export function usesUp(spend: Spend, allowance: Budget): boolean {
  return (['tokens', 'microUsd'] as const).some((meter) => (spend[meter] ?? 0) >= (allowance[meter] ?? Infinity));
}

export function spentMeter(left: Budget): Meter | undefined {
  return METERS.find((meter) => left[meter] === 0);
}

export function describeUse(meter: Meter, budget: Record<Meter, number | null>, usage: Usage): string {
  const cap = budget[meter];
  const used = usage[meter];
  const amount = formatAmount(meter, used);
  const known = usage.unknown.includes(meter) ? (used > 0 ? `at least ${amount}` : 'unknown') : amount;
  if (cap === null) return known;
  return `${known} of ${formatAmount(meter, cap)}${used > cap ? ` (${formatAmount(meter, used - cap)} over)` : ''}`;
}

export function describeUsage(budget: Record<Meter, number | null>, usage: Usage): string {
  return METERS.map((meter) => `${METER_NAMES[meter]} ${describeUse(meter, budget, usage)}`).join(', ');
}

/** Part of a goal's budget that work beside the loop holds, until it has booked what it spent. */
export interface Loan {
  id: string;
  reserved: Budget;
}
