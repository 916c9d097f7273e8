import type { RestoreInput } from '../../tools/results/input.ts';
import { restoreTool } from '../../tools/results/tool.ts';
import { callTool } from '../../tools/tool.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from './tool-context.ts';

export function restoreResult(project: Project, request: RestoreInput): Promise<string> {
  return callTool(restoreTool, request, toolContextOf(project));
}
