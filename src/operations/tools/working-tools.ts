import { indexTool } from '../../tools/index/tool.ts';
import { memoryTool } from '../../tools/memory/tool.ts';
import { planTool } from '../../tools/plan/tool.ts';
import { restoreTool } from '../../tools/results/tool.ts';
import type { Tool } from '../../tools/tool.ts';
import { rewindTaskTool, undoTool } from '../../tools/undo/tool.ts';

/** What any agent may call, the built-in one included. Every definition is sent with every request: keep them short. */
export const WORKING_TOOLS: Tool[] = [memoryTool, indexTool, restoreTool, planTool, undoTool, rewindTaskTool];
