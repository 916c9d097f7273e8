export interface Action {
  id: string;
  needs?: readonly string[];
  gives?: readonly string[];
  /** A fact that is both removed and given is given. */
  removes?: readonly string[];
  cost?: number;
}

export interface Task {
  facts: readonly string[];
  want: readonly string[];
  actions: readonly Action[];
}

export interface Limits {
  ms: number;
  /** For the tables that grow with the search. The task itself is not counted. */
  bytes: number;
  /** Milliseconds since any fixed moment. */
  now(): number;
}

export type Solution =
  | { outcome: 'planned'; cost: number; steps: string[]; optimal: boolean }
  | { outcome: 'impossible'; missing: string[]; explanation: string }
  | { outcome: 'ran_out'; of: 'time' | 'memory' };

export const MAX_COST = 1e12;
export const COST_FIX = 'must be a number from 0 to 1000000000000, in plain digits';

export interface Flaw {
  path: ['actions', number, keyof Action];
  message: string;
}

export function flawsOf(actions: readonly Action[]): Flaw[] {
  const flaws: Flaw[] = [];
  const firstWith = new Map<string, number>();
  actions.forEach(({ id, cost = 1 }, index) => {
    const first = firstWith.get(id);
    if (first === undefined) firstWith.set(id, index);
    else flaws.push({ path: ['actions', index, 'id'], message: `repeats the id of actions[${first}]. Rename one` });
    if (!(cost >= 0 && cost <= MAX_COST)) flaws.push({ path: ['actions', index, 'cost'], message: COST_FIX });
  });
  return flaws;
}

export function sentenceFor({ path, message }: Flaw): string {
  return `actions[${path[1]}].${path[2]} ${message}.`;
}
