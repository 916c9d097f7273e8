import { randomUUID } from 'node:crypto';
import type { ToolObserver } from '../agent.ts';
import type { AgentTool, Recorded, Toolbox } from '../toolbox.ts';

/** Reports to `observer` each use of `toolbox` that can change the project's files. */
export function observeToolbox(toolbox: Toolbox, observer: ToolObserver | undefined): Toolbox {
  if (!observer) return toolbox;
  // The briefing counts as read, so that a turn with no tool call is known to have changed nothing.
  observer.onResult('briefing', 'read', {});
  const observe = <Result>(
    tool: string,
    input: Record<string, unknown>,
    work: () => Promise<Result>,
  ): Promise<Result> => {
    const id = randomUUID();
    observer.onStart(id, tool, input, Date.now());
    return work().finally(() => observer.onFinish(id));
  };
  return {
    ...toolbox,
    restoring: toolbox.restoring.map(
      (tool): AgentTool => ({ ...tool, run: (input) => observe(tool.name, {}, () => tool.run(input)) }),
    ),
    recording<Result>(
      edit: { label: string; paths?: string[] },
      work: () => Promise<Result>,
    ): Promise<Recorded<Result>> {
      const [path] = edit.paths ?? [];
      return toolbox.recording(edit, () => observe(path ? 'write' : 'shell', { path, command: edit.label }, work));
    },
  };
}
