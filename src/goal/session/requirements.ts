import type { Contract } from '../contract/contract.ts';
import { type Terms, termsOf } from '../contract/terms.ts';
import { Refusal } from '../refusal.ts';
import { isControlWord, slugFrom } from '../slug.ts';
import { oneLine } from '../text.ts';

const MAX_REQUIREMENTS = 30;
const MAX_TEXT_LENGTH = 2000;
/** An iteration here is one attempt to stop, which is less work than a fresh session's. */
const LIMITS = { iterations: 50, time: '8h' } as const;

export interface Requirement {
  id: string;
  text: string;
  /** The command that shows it. goalseal runs it only once a person has signed. */
  run?: string;
}

/** What a person or a model asks for. */
export interface SessionOutline {
  objective: string;
  criteria?: Omit<Requirement, 'id'>[];
  constraints?: string[];
  tokens?: number;
}

/** An unsigned goal's contract. Its criteria are questions, so nothing in it can ever be run. */
export type Requirements = Contract & { requirements: Requirement[] };

export function requirementsOf({ objective, criteria = [], constraints, tokens }: SessionOutline): Requirements {
  const refuse = (problem: string, next: string): Refusal => new Refusal('bad_input', problem, next);
  if (objective.trim() === '') throw refuse('The objective is empty.', 'Say what should be true at the end.');
  if (isControlWord(objective))
    throw refuse(`"${objective.trim()}" steers a goal, and cannot be an objective.`, 'Only the user steers a goal.');
  const isUnfit = ({ text, run = '' }: Omit<Requirement, 'id'>): boolean =>
    !text.trim() || Math.max(text.length, run.length) > MAX_TEXT_LENGTH;
  if (criteria.length > MAX_REQUIREMENTS || criteria.some(isUnfit))
    throw refuse(
      `A goal takes up to ${MAX_REQUIREMENTS} criteria, each of 1 to ${MAX_TEXT_LENGTH} characters, and its command no longer.`,
      'Join or shorten them.',
    );
  if (tokens !== undefined && !(Number.isSafeInteger(tokens) && tokens > 0))
    throw refuse('The token budget is not a whole number of 1 or more.', 'Give it in plain digits.');
  const requirements: Requirement[] = [];
  for (const { text, run } of criteria) {
    const stem = slugFrom(text.trim().split(/\s+/).slice(0, 3).join(' '));
    const id = requirements.some((other) => other.id === stem) ? `${stem}_${requirements.length + 1}` : stem;
    requirements.push({ id, text: text.trim(), ...(run?.trim() && { run: run.trim() }) });
  }
  if (requirements.length === 0) requirements.push({ id: 'objective', text: oneLine(objective, MAX_TEXT_LENGTH) });
  return {
    objective: objective.trim(),
    ...(constraints?.[0] && { constraints }),
    criteria: requirements.map(({ id, text }) => ({ id, ask: text })),
    budget: { ...LIMITS, ...(tokens !== undefined && { tokens }) },
    requirements,
  };
}

/** The agent gathers the evidence, so no criterion waits for a person from the start. */
export function termsOfRequirements(requirements: Requirements): Terms {
  const terms = termsOf(requirements);
  return { ...terms, criteria: terms.criteria.map((criterion) => ({ ...criterion, by: 'runtime' })) };
}

/** What a person is offered to sign: a command where there is one, and otherwise a question. */
export function contractToSign({ requirements, ...contract }: Requirements): Contract {
  return { ...contract, criteria: requirements.map(({ id, text, run }) => (run ? { id, run } : { id, ask: text })) };
}
