import * as z from 'zod';
import { AGENT_STEP, SPEC_STEP } from '../state/course.ts';
import { type Conflict, command, conflictOfKinds, duration, entries, id, text } from './fields.ts';

const COST_FIX = 'must be a number from 0 to 1000000, in plain digits';
const facts = z.array(id).max(200);

const actionShape = z.strictObject({
  id,
  run: command.optional().describe('A shell command that the runtime runs in the project root.'),
  task: text(8000).optional().describe('Work for the agent, in one turn.'),
  needs: facts.optional().describe('Facts that must hold first. The id of a criterion is a fact.'),
  gives: facts.optional().describe('Facts that hold once it has succeeded.'),
  removes: facts.optional().describe('Facts that no longer hold afterwards.'),
  cost: z.number(COST_FIX).min(0, COST_FIX).max(1e6, COST_FIX).optional().describe('For the planner. Default: 1.'),
  outward: z.boolean().optional().describe('It sends, publishes, deploys or pays, so it needs approval or a grant.'),
  undo: command.optional().describe('The command that takes an outward action back. It is shown, never run.'),
  rollback: text(4000).optional().describe('What a person would do if an outward action with no undo went wrong.'),
  timeout: duration.optional().describe('How long the command may take. Default: 10 minutes.'),
});

export type Action = z.output<typeof actionShape>;

function conflictIn(action: Action): Conflict | null {
  if ([AGENT_STEP, SPEC_STEP].includes(action.id)) return ['id', 'is a name that goalseal uses: choose another'];
  const misfit = conflictOfKinds(action, {
    noun: 'an action',
    kinds: ['run', 'task'],
    lacking: 'needs something to do: add `run: COMMAND` or `task: WORK`',
    onlyWith: { outward: ['run'], undo: ['run'], timeout: ['run'] },
  });
  if (misfit || !action.outward || action.undo || action.rollback) return misfit;
  return ['outward', 'cannot be taken back: add `undo: COMMAND`, or `rollback:` with what a person would do'];
}

export const actionsSchema = entries(actionShape, { noun: 'action', most: 5000 }, conflictIn).describe(
  'What the runtime itself may do. The planner finds the cheapest way through them to the criteria.',
);
