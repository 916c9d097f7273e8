import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { jsonLines, readOn } from '../../agents/json-lines.ts';
import { isInside, realPathOf } from '../../workspace/paths.ts';
import type { Goal } from '../goal.ts';
import { HEAD_MOVING_COMMANDS } from './command-effect.ts';
import type { Interval } from './timeline.ts';

const text = z.optional(z.string());
const eventSchema = z.object({ event: z.string(), sid: z.string(), time: text, name: text, worktree: text });

/** Makes each git process append its start and end to `path`, as in git's api-trace2. It changes nothing that git does. */
export function getGitTraceEnv(path: string): NodeJS.ProcessEnv {
  return { GIT_TRACE2_EVENT: path, GIT_TRACE2_EVENT_BRIEF: 'false', GIT_TRACE2_EVENT_NESTING: '1' };
}

/** The trace of a signed command's git processes. An agent's is in its scratch directory. */
export function getCommandTracePath({ snapshots }: Goal): string {
  return join(snapshots.store.folder, 'git-trace.json');
}

/** When traced git processes that can move HEAD ran in the repository that holds `root`. */
export function readGitTrace(path: string, root: string): Interval[] {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isFile()) return [];
  const processes = new Map<string, Interval & { movesHead?: boolean; isInProject?: boolean }>();
  const realRoot = realPathOf(root);
  const lines = jsonLines(eventSchema, ({ event, sid, time = '', name = '', worktree }) => {
    if (event === 'version') processes.set(sid, { startedAt: Date.parse(time), finishedAt: Infinity });
    const traced = processes.get(sid);
    if (!traced) return;
    if (event === 'cmd_name') traced.movesHead = HEAD_MOVING_COMMANDS.has(name);
    if (event === 'def_repo' && worktree) traced.isInProject ||= isInside(worktree, realRoot);
    if (event !== 'atexit' && event !== 'signal') return;
    traced.finishedAt = Date.parse(time);
    if (!traced.movesHead || !traced.isInProject) processes.delete(sid);
  });
  readOn(path, lines);
  return [...processes.values()].filter(({ movesHead, isInProject }) => movesHead && isInProject);
}
