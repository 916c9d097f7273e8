import { randomUUID } from 'node:crypto';
import * as z from 'zod/mini';
import type { AgentTool, Recorded, Toolbox } from '../../agents/toolbox.ts';
import { Refusal } from '../../goal/refusal.ts';
import { memoryTool } from '../../tools/memory/tool.ts';
import { summarisePlan } from '../../tools/plan/describe.ts';
import { openSteps } from '../../tools/plan/plan.ts';
import { planTool } from '../../tools/plan/tool.ts';
import { storeResult } from '../../tools/results/store.ts';
import { MAX_RESULT_CHARS } from '../../tools/room.ts';
import { defineTool, type Tool } from '../../tools/tool.ts';
import { afterEdit, beforeEdit } from '../../tools/undo/record.ts';
import { rewindTaskTool, undoTool } from '../../tools/undo/tool.ts';
import { status } from '../inspecting/status.ts';
import { type Caller, Project } from '../project.ts';
import { toolContextOf } from './tool-context.ts';
import { WORKING_TOOLS } from './working-tools.ts';

const PLAN_BYTES = 6000;

/** A phase that reads outside text, or judges, must not leave words for later briefings. */
const memoryToRead = defineTool({
  ...memoryTool,
  description: 'Notes under /memories. Here you may only view and search them.',
  async run(request, context): Promise<string> {
    if (request.command === 'view' || request.command === 'search') return memoryTool.run(request, context);
    throw new Refusal('declined', 'Memory cannot be changed in this phase.', 'Put what matters in your report.');
  },
});

/** The working tools in the form that the built-in agent takes them. `root` is where it works, maybe a worktree. */
export function toolboxAt(root: string, caller: Caller): Toolbox {
  const project = new Project(caller);
  const context = { ...toolContextOf(project), root };
  project.close();
  const bound = (tool: Tool): AgentTool => ({ ...tool, run: (input) => tool.run(input, context) });
  const restoring: Tool[] = [undoTool, rewindTaskTool];
  const shared = WORKING_TOOLS.filter((tool) => tool !== planTool && !restoring.includes(tool));
  const { GOALSEAL_PHASE: phase = 'act', GOALSEAL_GOAL: slug } = caller.env;
  return {
    shared: [
      ...shared.map((tool) => bound(tool === memoryTool && phase !== 'act' ? memoryToRead : tool)),
      ...(slug ? [goalTool(caller, slug)] : []),
    ],
    plan: bound(planTool),
    restoring: restoring.map(bound),
    maxResultChars: MAX_RESULT_CHARS,
    store: (text) => storeResult(context, text),
    openSteps: () => summarisePlan(context, PLAN_BYTES),
    hasOwnSteps: () => openSteps(context).some(({ by }) => by === 'agent'),
    async recording<Result>(edit: { label: string }, work: () => Promise<Result>): Promise<Recorded<Result>> {
      const id = randomUUID();
      await beforeEdit(context, id);
      const result = await work();
      return { result, changed: await afterEdit(context, { id, ...edit }) };
    },
  };
}

/** The goal is signed and the runtime gathers its evidence, so of a host's goal tools only this one has work here. */
function goalTool(caller: Caller, slug: string): AgentTool {
  return {
    name: 'get_goal',
    description: 'The criteria as last checked, and what has been spent.',
    input: z.object({}),
    async run(): Promise<string> {
      const project = new Project(caller);
      const { title, criteria, cost } = await status(project, slug).finally(() => project.close());
      return [title, ...criteria.map(({ id, verdict, summary }) => `- ${id}: ${verdict} (${summary})`), cost].join(
        '\n',
      );
    },
  };
}
