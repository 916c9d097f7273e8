import { lstatSync, type Stats } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ToolInput } from '../../goal/session/tool-input.ts';
import { isInside, projectPath, realPathOf } from '../../workspace/paths.ts';
import type { ToolEffect, TurnRecord } from './turn-log.ts';

/** The hosts' tools that write no file in the project. Any other that is not an editor or a shell is opaque. */
const READ_ONLY_TOOLS = new Set(
  `read readfile readmanyfiles view viewimage notebookread glob grep grepsearch searchfilecontent find ls list listdirectory
  webfetch websearch googlewebsearch todoread todowrite writetodos updateplan toolsearch askuserquestion
  taskcreate taskupdate taskget tasklist getgoal`.split(/\s+/),
);

/** The effect of a call that runs no command. Its relative paths start at `cwd`. */
export function getToolEffect(root: string, cwd: string, tool: string, { writes }: ToolInput): ToolEffect {
  if (writes?.length) return { kind: 'edit', paths: writes.flatMap((path) => resolveInProject(root, cwd, path)) };
  return { kind: READ_ONLY_TOOLS.has(tool.toLowerCase().replaceAll('_', '')) ? 'edit' : 'opaque', paths: [] };
}

/** The file that a write to `path` reaches, through any symbolic links. None if that is outside the project. */
export function resolveInProject(root: string, cwd: string, path: string): string[] {
  const [realRoot, realPath] = [realPathOf(root), realPathOf(resolve(cwd, path))];
  return isInside(realRoot, realPath) ? [projectPath(realRoot, realPath)] : [];
}

export function isBackgroundCall(tool: string, input: unknown): boolean {
  const { run_in_background, is_background, background, detach, mode } = Object(input);
  const isRequested = Boolean(run_in_background || is_background || background || detach) || mode === 'async';
  return isRequested || /^(?:monitor|spawn_agent)$/i.test(tool);
}

export function createStartRecord(root: string, id: string, at: number, effect: ToolEffect): TurnRecord {
  return { type: 'call_started', id, at, ...effect, changedAt: statAll(root, effect.paths, 'ctimeMs') };
}

/** By its inode, a file that the call wrote is recognised under another name too. */
export function createFinishRecord(root: string, id: string, at: number, paths: readonly string[]): TurnRecord {
  return { type: 'call_finished', id, at, inodes: statAll(root, paths, 'ino') };
}

function statAll(root: string, paths: readonly string[], field: keyof Pick<Stats, 'ino' | 'ctimeMs'>): number[] {
  return paths.map((path) => {
    try {
      const stats = lstatSync(join(root, path));
      return stats.isDirectory() ? 0 : stats[field];
    } catch {
      return 0; // It does not exist.
    }
  });
}
