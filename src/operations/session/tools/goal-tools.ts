import * as z from 'zod/mini';
import type { Tool, ToolContext } from '../../../tools/tool.ts';
import type { Seat } from '../visit.ts';
import {
  type Advance,
  advanceInput,
  createInput,
  type GoalRequest,
  type GoalUpdate,
  updateInput,
} from './goal-inputs.ts';

export type HostContext = ToolContext & { seat: Seat };

const work = (): Promise<typeof import('./goal-work.ts')> => import('./goal-work.ts');

const createGoal: Tool<GoalRequest, HostContext> = {
  name: 'create_goal',
  description:
    'Start a goal for this conversation, only when the user asks for one. You are kept on it until it is met. ' +
    'criteria: every requirement, with run if a command can show it. token_budget: only if the user gave one.',
  input: createInput,
  run: async (request, { seat }) => (await work()).createGoal(seat, request),
};

const getGoal: Tool<object, HostContext> = {
  name: 'get_goal',
  description: "This conversation's goal: status, criteria and usage.",
  input: z.object({}),
  run: async (_, { seat }) => (await work()).getGoal(seat),
};

const updateGoal: Tool<GoalUpdate, HostContext> = {
  name: 'update_goal',
  description:
    'evidence marks a criterion (by id) met; result is the command as you ran it, or the file you read. ' +
    'It must have succeeded after your last edit. status complete is audited: every criterion needs evidence. ' +
    'blocked needs a reason. token_budget: only where there is none. ' +
    'ask_user opens a form for the user to sign the checks or approve what waits. Only the user can pause, resume or clear.',
  input: updateInput,
  run: async (update, { seat }) => (await work()).updateGoal(seat, update),
};

const advanceGoal: Tool<Advance, HostContext> = {
  name: 'advance_goal',
  description:
    'One phase of a signed goal, when the user asks. Call it without document first: it says what to hand in.',
  input: advanceInput,
  run: async (request, { seat }) => (await import('./advance.ts')).advanceGoal(seat, request),
};

export const GOAL_TOOLS: Tool<unknown, HostContext>[] = [createGoal, getGoal, updateGoal, advanceGoal];
