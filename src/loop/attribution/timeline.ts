import type { ToolEffect, TurnRecord } from './turn-log.ts';

/** A file's time comes from a clock that lags by up to one scheduler tick. */
const CLOCK_LAG_MS = 10;
/** A host may report a call this long after it has written the file that the call names. */
const REPORT_DELAY_MS = 500;
/** The coarsest timestamps are those of FAT. */
const COARSE_TIMESTAMP_MS = 2000;

export interface Interval {
  startedAt: number;
  finishedAt: number;
}

export type Call = Interval & ToolEffect & { changedAt: number[]; inodes: number[] };

/** When the agent could write during a turn. */
export interface Timeline {
  startedAt: number;
  calls: Call[];
  /** Whether the host reported its tool calls. If not, `calls` is one opaque call as long as the turn. */
  hasToolEvents: boolean;
  /** When the last of the agent's processes ended, where the runner did not live to see that. */
  endedAt: number;
  /** After this, nothing watched the agent, and it is not known when it ended. */
  unobservedAt: number;
}

/** `contested`: the user may have changed the file, so `rewind` keeps it; so may the agent, so `scope` counts it. */
export type Verdict = 'agent' | 'user' | 'unknown' | 'contested';

export interface ChangedFile {
  path: string;
  change: 'added' | 'changed' | 'removed';
  /** Its ctime, or for a removed file that of the nearest directory. Null if it has changed again since the turn. */
  changedAt: number | null;
  /** 0 where the file system has none. */
  createdAt: number;
  inode: number;
}

/** `lastHeartbeatAt` is given if the runner died. */
export function buildTimeline(records: readonly TurnRecord[], startedAt: number, lastHeartbeatAt?: number): Timeline {
  const calls = new Map<string, Call>();
  const closed: Call[] = [];
  let [diedAt, endedAt] = [Infinity, Infinity];
  for (const record of records) {
    if (record.type === 'call_started') {
      // Where a host does not number its calls, the same id comes again.
      const unfinished = calls.get(record.id);
      if (unfinished) closed.push(unfinished);
      calls.set(record.id, { ...record, startedAt: record.at, finishedAt: Infinity, inodes: [] });
    } else if (record.type === 'call_finished') {
      // A call whose start was not logged may have done anything since the call before it.
      const call = calls.get(record.id) ?? createOpaqueCall(closed.findLast(isFinished)?.finishedAt ?? startedAt);
      calls.delete(record.id);
      closed.push({ ...call, inodes: record.inodes ?? [], finishedAt: call.isBackground ? Infinity : record.at });
    } else if (record.type === 'call_cancelled') calls.delete(record.id);
    else if (record.type === 'runner_died') diedAt = record.at;
    else if (record.type === 'agent_ended') endedAt = record.at;
  }
  const reported = [...closed, ...calls.values()];
  const hasToolEvents = reported.length > 0;
  const unobservedAt = diedAt === Infinity ? (lastHeartbeatAt ?? Infinity) : Infinity;
  // No event is read once the runner is dead.
  const unreportedAt = hasToolEvents ? diedAt - REPORT_DELAY_MS : -Infinity;
  return { startedAt, calls: [...reported, createOpaqueCall(unreportedAt)], hasToolEvents, endedAt, unobservedAt };
}

function createOpaqueCall(startedAt: number): Call {
  return { kind: 'opaque', startedAt, finishedAt: Infinity, paths: [], changedAt: [], inodes: [] };
}

function isFinished({ finishedAt }: Call): boolean {
  return finishedAt < Infinity;
}

export function overlaps({ startedAt, finishedAt }: Interval, earliestAt: number, latestAt: number): boolean {
  return latestAt >= startedAt - CLOCK_LAG_MS && earliestAt < finishedAt + 1;
}

/** Who made a change, by when it happened and which tool calls name the file. */
export function attributeFile(timeline: Timeline, file: ChangedFile): Verdict {
  const { calls, startedAt, endedAt, unobservedAt } = timeline;
  const { path, change, changedAt } = file;
  const naming = calls.filter((call) => call.paths.some((named) => matchesPath(call, named, path)));
  if (change === 'removed') return naming.length > 0 ? 'agent' : attributeRemoval(timeline, changedAt);
  // A file that is older than the turn has been moved with its directory.
  if (changedAt === null || getLatestTime(changedAt) < startedAt - CLOCK_LAG_MS) return 'unknown';
  if (changedAt > endedAt) return naming.length > 0 ? 'contested' : 'user';

  const listRunning = (at: number): Call[] => calls.filter((call) => overlaps(call, at, getLatestTime(at)));
  const mayWrite = (call: Call): boolean => call.kind === 'opaque' || naming.includes(call);
  const isUserChange = (at: number): boolean => at > startedAt && at < changedAt && !listRunning(at).some(mayWrite);
  const earlierTimes = naming.map((call) => call.changedAt[call.paths.indexOf(path)] ?? 0);
  const wasChangedByUser = [...earlierTimes, change === 'added' ? file.createdAt : 0].some(isUserChange);

  const running = listRunning(changedAt);
  const writers = naming.filter((call) => overlaps(call, changedAt, getLatestTime(changedAt) + REPORT_DELAY_MS));
  const isNamedExactly = writers.some(({ paths }) => paths.some((named) => `/${path}`.endsWith(`/${named}`)));
  if (isNamedExactly || running.some(({ inodes }) => inodes.includes(file.inode)))
    return wasChangedByUser ? 'contested' : 'agent';
  if (changedAt > unobservedAt) return 'contested';
  if (running.some(mayWrite)) return wasChangedByUser ? 'contested' : 'unknown';
  return naming.length > 0 || running.some(({ kind }) => kind === 'simple') ? 'contested' : 'user';
}

/** A removal leaves no time of its own. It happened no later than the last change of its directory. */
function attributeRemoval({ calls }: Timeline, latestAt: number | null): Verdict {
  const earlier = calls.filter((call) => overlaps(call, -Infinity, getLatestTime(latestAt ?? Date.now())));
  if (earlier.some(({ kind }) => kind === 'opaque')) return 'unknown';
  return earlier.some(({ kind }) => kind === 'simple') ? 'contested' : 'user';
}

/** A command may name a directory, and may run in any. */
function matchesPath({ kind }: Call, named: string, path: string): boolean {
  return kind === 'edit' ? named === path : `/${path}/`.includes(`/${named}/`);
}

/** A time in whole seconds comes from a file system that rounds down. */
function getLatestTime(at: number): number {
  return at % 1000 === 0 ? at + COARSE_TIMESTAMP_MS : at;
}
