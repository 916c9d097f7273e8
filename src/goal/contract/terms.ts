import { type HorizonTerms, horizonTermsOf } from '../horizon/terms.ts';
import type { Budget } from '../state/budget.ts';
import type { Reasoning } from '../state/cycle.ts';
import type { Schedule } from '../state/series.ts';
import { oneLine } from '../text.ts';
import { parseDuration, parseTime, toMicroUsd } from '../units.ts';
import type { BudgetLimits, Contract, Criterion } from './contract.ts';
import { outwardFacts } from './facts.ts';

export const DEFAULT_LIMITS = { iterations: 10, time: '2h' } as const;
const DEFAULTS_OF_SERIES = { iterations: 100, time: '24h' };
const DEFAULTS_OF_OCCURRENCE = { iterations: 3, time: '30m' };

const CRITIC: Criterion = {
  id: 'critic:diff',
  rubric:
    'The whole diff, new files included, does what the objective asks, keeps every constraint, and does nothing else.',
};

/** The small part of a contract that decisions need, with defaults filled in. It travels in the folded state. */
export interface Terms {
  title: string;
  criteria: {
    id: string;
    /** `runtime` is a look at a file, an address or the record of actions. */
    by: 'command' | 'runtime' | 'model' | 'person';
    /** Only an outward action leads to it. */
    isOutward?: boolean;
  }[];
  budget: Budget;
  stallAfter: number;
  maxRegressions: number;
  /** The phases that have a provider or something to work on, besides act and the checks. */
  phases: Reasoning[];
  isAlwaysGated: boolean;
  actionCaps: { actions?: number; outward?: number };
  schedule: Schedule | null;
  horizon?: HorizonTerms;
}

/** The criteria as written, and those that they imply. An id with a colon cannot clash with a written one. */
export function criteriaOf({ criteria, critic }: Contract): Criterion[] {
  const ask = 'Do the rewritten tests still check what the old ones did?';
  const rewrites = criteria.flatMap(({ id, replaces }) => (replaces ? { id: `${id}:diff`, ask } : []));
  return [...criteria, ...rewrites, ...(critic ? [CRITIC] : [])];
}

export function termsOf(contract: Contract): Terms {
  const { budget = {}, every, expires = '', each } = contract;
  const steps = contract.actions?.length ?? 0;
  const budgetOf = (defaults: { iterations: number; time: string }, limits: BudgetLimits = {}): Budget => ({
    iterations: limits.iterations ?? defaults.iterations + steps,
    ms: parseDuration(limits.time ?? defaults.time) ?? 0,
    tokens: limits.tokens ?? null,
    microUsd: limits.usd === undefined ? null : toMicroUsd(limits.usd),
  });
  const outward = outwardFacts(contract);
  const [at, afterMs] = [parseTime(expires), parseDuration(expires) ?? 0];
  return {
    title: oneLine(contract.objective, 120),
    criteria: criteriaOf(contract).map((criterion) => ({
      id: criterion.id,
      by: judgeOf(criterion),
      ...(outward.has(criterion.id) && { isOutward: true }),
    })),
    budget: budgetOf(every ? DEFAULTS_OF_SERIES : DEFAULT_LIMITS, budget),
    stallAfter: contract['stall-after'] ?? 3,
    maxRegressions: contract['max-regressions'] ?? 2,
    horizon: horizonTermsOf(contract),
    phases: phasesOf(contract),
    isAlwaysGated: contract.gate === 'always',
    actionCaps: { actions: budget.actions, outward: budget.outward },
    schedule: every
      ? { expires: at === null ? { afterMs } : { at }, each: budgetOf(DEFAULTS_OF_OCCURRENCE, each) }
      : null,
  };
}

function judgeOf({ run, ask, rubric }: Criterion): Terms['criteria'][number]['by'] {
  if (run !== undefined) return 'command';
  if (ask !== undefined) return 'person';
  return rubric === undefined ? 'runtime' : 'model';
}

function phasesOf({ phases = {}, sources = [], actions = [], spec }: Contract): Reasoning[] {
  const observes = sources.length > 0 || phases.observe;
  const wanted: Record<Reasoning, unknown> = {
    observe: observes,
    orient: observes || phases.orient,
    spec,
    decide: observes || actions.length > 0 || phases.decide || phases.risk,
    risk: phases.risk,
    review: phases.review,
  };
  return (Object.keys(wanted) as Reasoning[]).filter((phase) => wanted[phase]);
}

export type CommandCriterion = Criterion & { run: string };

export function commandCriteria(criteria: readonly Criterion[]): CommandCriterion[] {
  return criteria.filter((criterion): criterion is CommandCriterion => criterion.run !== undefined);
}
