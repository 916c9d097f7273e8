import { refuseIfGuarded } from '../../ledger/guard.ts';
import { required } from '../required.ts';
import { asManyAsFit, MAX_RESULT_CHARS } from '../room.ts';
import type { ToolContext } from '../tool.ts';
import { describeStep } from './describe.ts';
import type { PlanInput } from './input.ts';
import { addSteps, isOpen, markStep, readPlan, type Step, setPlan } from './plan.ts';

export function runPlan(request: PlanInput, context: ToolContext): { steps: Step[]; text: string } {
  const { steps: replacement, add, step, status } = request;
  const mark = step !== undefined || status !== undefined;
  const marking = mark && ([required(step, 'step', 'Marking'), required(status, 'status', 'Marking')] as const);
  refuseIfGuarded([...(replacement ?? []), ...(add ?? [])].join('\n'), { what: 'The plan' }, context);
  // Some models fill in every argument, so an empty list beside another request clears nothing.
  if (replacement && (replacement.length > 0 || !(mark || add?.length))) setPlan(context, replacement);
  if (add?.length) addSteps(context, add);
  const steps = marking ? markStep(context, ...marking) : readPlan(context);
  return { steps, text: mark ? progressOf(steps) : listing(steps) };
}

function listing(steps: Step[]): string {
  if (steps.length === 0) return 'The plan has no steps.';
  return asManyAsFit(steps.map(describeStep), MAX_RESULT_CHARS, '`goalseal steps --json` has them all.');
}

// A mark is the commonest call, so its answer is one line and not the whole plan again.
function progressOf(steps: Step[]): string {
  const open = steps.filter(isOpen);
  const done = `${steps.length - open.length} of ${steps.length} completed.`;
  return open[0] ? `${done} First open: ${describeStep(open[0])}` : done;
}
