import { callTool, type Tool } from '../../src/tools/tool.ts';
import { project } from '../support/project.ts';
import type { Files } from '../support/scratch.ts';

/** A scratch project, and a way to call a tool in it as a model would. */
export function withTool(tool: Tool, files: Files = {}) {
  const scratch = project(files);
  const context = { root: scratch.root, home: scratch.env.GOALSEAL_HOME as string, env: scratch.env };
  return { scratch, context, call: (input: object) => callTool(tool, input, context) };
}
