import { parseDuration } from '../units.ts';
import { type Domain, factsGivenBy } from './facts.ts';

export interface Flaw {
  path: (string | number)[];
  message: string;
}

type Parts = Domain & { every?: string; timezone?: string; expires?: string; each?: object };

/** The rules that hold between the parts of a goal file. */
export function flawsBetween(contract: Parts): Flaw[] {
  return [...flawsOfActions(contract), ...flawsOfSeries(contract)];
}

function flawsOfActions(contract: Parts): Flaw[] {
  const { criteria, actions = [] } = contract;
  const facts = new Set([...criteria.map(({ id }) => id), ...actions.flatMap((one) => factsGivenBy(one, contract))]);
  const judged = criteria.flatMap(({ id, ask }) => (ask === undefined ? [] : id));
  const flaws: Flaw[] = [];
  criteria.forEach(({ action }, index) => {
    if (action === undefined || actions.some(({ id }) => id === action)) return;
    flaws.push({ path: ['criteria', index, 'action'], message: 'is not the id of any action' });
  });
  actions.forEach(({ needs = [], gives = [] }, index) => {
    const unknown = needs.find((fact) => !facts.has(fact));
    const message = `names ${unknown}, which is no criterion and which no action gives`;
    if (unknown) flaws.push({ path: ['actions', index, 'needs'], message });
    const asked = gives.find((fact) => judged.includes(fact));
    if (asked) flaws.push({ path: ['actions', index, 'gives'], message: `names ${asked}, which only a person gives` });
  });
  return flaws;
}

function flawsOfSeries(contract: Parts): Flaw[] {
  const { every, timezone, expires } = contract;
  if (every === undefined) {
    const stray = (['timezone', 'expires', 'each'] as const).filter((key) => contract[key] !== undefined);
    return stray.map((key) => ({ path: [key], message: 'only applies to a goal with `every`' }));
  }
  const lacks = [
    expires === undefined && 'needs an end: add `expires:` with a date or a length of time, such as 30 days',
    timezone === undefined &&
      parseDuration(every) === null &&
      'is a cron line, so it needs `timezone:`, such as Europe/Paris or UTC',
  ];
  return lacks.flatMap((message) => (message ? { path: ['every'], message } : []));
}
