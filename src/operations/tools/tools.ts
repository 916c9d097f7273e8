import { solveTool } from '../../tools/solve/tool.ts';
import { inputSchemaOf, type Tool } from '../../tools/tool.ts';
import { horizonTool } from '../horizon/tool.ts';
import { showTool } from '../inspecting/show-tool.ts';
import { RESEARCH_TOOLS } from '../research/tools.ts';
import { GOAL_TOOLS, type HostContext } from '../session/tools/goal-tools.ts';
import { WORKING_TOOLS } from './working-tools.ts';

/** What a host's model is offered. A test holds the whole list to 10 KB. */
export const HOST_TOOLS: Tool<unknown, HostContext>[] = [
  ...GOAL_TOOLS,
  showTool,
  ...WORKING_TOOLS,
  ...RESEARCH_TOOLS,
  solveTool,
  horizonTool,
];

/** A host that runs whole inside goalseal's sandbox sees an empty state folder, where anything stored would be lost. */
export function toolsOffered(env: NodeJS.ProcessEnv): ToolDefinition[] {
  return env.GOALSEAL_STATE_HIDDEN ? [] : HOST_TOOLS.map(definitionOf);
}

export interface ToolDefinition {
  name: string;
  description: string;
  inputSchema: { type: 'object' };
}

export function definitionOf(tool: Omit<Tool, 'run'>): ToolDefinition {
  return { name: tool.name, description: tool.description, inputSchema: { ...inputSchemaOf(tool), type: 'object' } };
}
