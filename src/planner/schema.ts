import * as z from 'zod';
import { COST_FIX, flawsOf } from './task.ts';

const name = z.string().trim().min(1, 'must not be empty').max(500, 'must be at most 500 characters long');
const facts = z.array(name.normalize());

const action = z.strictObject({
  id: name.describe('A name that no other action has.'),
  needs: facts.optional().describe('Facts that must hold before it.'),
  gives: facts.optional().describe('Facts that hold after it.'),
  removes: facts.optional().describe('Facts that no longer hold after it.'),
  cost: z.number(COST_FIX).optional().describe('0 or more. Default: 1.'),
});

export const taskSchema = z
  .strictObject({
    facts: facts.default([]).describe('Facts that hold at the start.'),
    want: facts.describe('Facts that must all hold at the end.'),
    actions: z.array(action).describe('What can be done. An action may be used more than once.'),
  })
  .superRefine(({ actions }, context) => {
    for (const flaw of flawsOf(actions)) context.addIssue({ code: 'custom', ...flaw });
  });
