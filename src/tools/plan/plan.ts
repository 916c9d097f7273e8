import { Refusal } from '../../goal/refusal.ts';
import { count, oneLine } from '../../goal/text.ts';
import { Database } from '../../ledger/database.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { projectKey, withLedger } from '../storage.ts';
import type { ToolContext } from '../tool.ts';
import type { STEP_STATUSES } from './input.ts';

const MAX_AGENT_STEPS = 60;
const MAX_STEP_BYTES = 300;

export type StepStatus = (typeof STEP_STATUSES)[number];
export type Author = 'planner' | 'agent';

export interface Step {
  /** From 1. The planner's steps come first. */
  number: number;
  text: string;
  status: StepStatus;
  by: Author;
}

type Unnumbered = Omit<Step, 'number'>;

/** Text alone keeps the status that a step with that text had. */
export type NewStep = string | Pick<Step, 'text' | 'status'>;

export function readPlan(context: ToolContext): Step[] {
  return Database.exists(context.home) ? withLedger(context.home, (database) => stepsIn(database, context)) : [];
}

/** What is left to do. A failed step is open: its work is not done. */
export function openSteps(context: ToolContext): Step[] {
  return readPlan(context).filter(isOpen);
}

export function isOpen({ status }: Step): boolean {
  return status !== 'completed';
}

/** Replaces one author's steps. The planner and the agent share a plan, and neither erases the other's. */
export function setPlan(context: ToolContext, steps: readonly NewStep[], by: Author = 'agent'): Step[] {
  return change(context, (old) => {
    const unclaimed = old.filter((step) => step.by === by);
    const own = steps.map((step) => {
      const fresh = stepFrom(step, by, context);
      const same = unclaimed.findIndex(({ text }) => text === fresh.text);
      return typeof step === 'string' && same !== -1 ? (unclaimed.splice(same, 1)[0] ?? fresh) : fresh;
    });
    const others = old.filter((step) => step.by !== by);
    return by === 'planner' ? [...own, ...others] : [...others, ...own];
  });
}

export function addSteps(context: ToolContext, steps: readonly string[]): Step[] {
  return change(context, (old) => [...old, ...steps.map((step) => stepFrom(step, 'agent', context))]);
}

export function markStep(context: ToolContext, number: number, status: StepStatus): Step[] {
  return change(context, (old) => {
    if (old[number - 1]) return old.map((step) => (step.number === number ? { ...step, status } : step));
    throw new Refusal(
      'not_found',
      `There is no step ${number}: the plan has ${count(old.length, 'step')}.`,
      'List the steps to see their numbers.',
    );
  });
}

function stepFrom(step: NewStep, by: Author, { env }: ToolContext): Unnumbered {
  const { text, status } = typeof step === 'string' ? { text: step, status: 'pending' as const } : step;
  const line = oneLine(redactSecrets(text.slice(0, MAX_STEP_BYTES * 32), env), MAX_STEP_BYTES);
  if (line) return { text: line, status, by };
  throw new Refusal('bad_input', 'A step is empty.', 'Say in a line what it does.');
}

function change(context: ToolContext, rewrite: (steps: Step[]) => Unnumbered[]): Step[] {
  return withLedger(context.home, (database) =>
    database.transaction(() => {
      const steps = rewrite(stepsIn(database, context)).map(({ text, status, by }, at) => ({
        number: at + 1,
        text,
        status,
        by,
      }));
      if (steps.filter(({ by }) => by === 'agent').length > MAX_AGENT_STEPS) {
        const next = 'Make larger steps, or replace the plan with those that are still open.';
        throw new Refusal('bad_input', `A plan holds at most ${MAX_AGENT_STEPS} steps.`, next);
      }
      database.run('REPLACE INTO plans VALUES (?, ?)', ownerOf(context), JSON.stringify(steps));
      return steps;
    }),
  );
}

function stepsIn(database: Database, context: ToolContext): Step[] {
  const row = database.get<{ steps: string }>('SELECT steps FROM plans WHERE owner = ?', ownerOf(context));
  return row ? JSON.parse(row.steps) : [];
}

function ownerOf({ goal, root }: ToolContext): string {
  return goal ?? projectKey(root);
}
