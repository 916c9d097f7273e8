import { rmSync } from 'node:fs';
import { putText } from '../../ledger/blobs.ts';
import type { FileAttributor } from '../../workspace/excluded/manifest.ts';
import { listParents, statPath } from '../../workspace/file-modes.ts';
import { type RawPath, readable } from '../../workspace/git.ts';
import { ModeTable } from '../../workspace/mode-table.ts';
import { type Change, summarise } from '../../workspace/object-store.ts';
import { getReflogCursor, readReflogSince } from '../../workspace/reflog.ts';
import type { Goal } from '../goal.ts';
import { getCommandTracePath, readGitTrace } from './git-trace.ts';
import { attributeFile, buildTimeline, type ChangedFile, type Interval, overlaps, type Verdict } from './timeline.ts';
import { TurnLog, type TurnRecord } from './turn-log.ts';
import { findCommittedFiles } from './user-commits.ts';

/** Who changed which paths during one turn. */
export interface Attribution extends Record<Verdict, string[]> {
  /** From the snapshot before the turn, the changes that `rewind` keeps. */
  keptEdit?: { from: string; to: string };
  /** The project's reflog when the turn began, and the cursors of the agent's entries. */
  reflog?: { start: string; agent: string[] };
}

export interface TurnSpan {
  /** Empty for a session turn. */
  turnId: string;
  from: string;
  to: string;
  /** Given if the runner died. */
  lastHeartbeatAt?: number;
}

function getTurnLog({ database, chain }: Goal): TurnLog {
  return new TurnLog(database.home, chain.entry.id);
}

/** Call it before the agent works on `snapshot`. `gitTrace` is the file in which its git processes are traced. */
export async function startTurnLog(goal: Goal, turnId: string, snapshot: string, gitTrace?: string): Promise<void> {
  const commandTrace = getCommandTracePath(goal);
  for (const path of [getTurnLog(goal).path, commandTrace]) rmSync(path, { force: true });
  await Promise.all([
    appendBaseline(goal, turnId, gitTrace ?? commandTrace),
    new ModeTable(goal.snapshots.store).recordBeforeTurn(snapshot),
  ]);
}

export async function appendBaseline(goal: Goal, turnId: string, gitTrace?: string): Promise<void> {
  const at = Date.now();
  getTurnLog(goal).append({ type: 'baseline', turnId, at, reflogCursor: await getReflogCursor(goal.root), gitTrace });
}

/** The snapshot that the watchdog took when it had ended the agent of a dead runner. */
export function findClosingSnapshot(goal: Goal, turnId: string): string | undefined {
  return readRecords(goal, turnId).find((record) => record.type === 'snapshot_taken')?.snapshot;
}

/** Attributes the changes of the open turn. `current` is the snapshot of the files now, where that is later than `to`. */
export async function attributeTurn(goal: Goal, span: TurnSpan, current: string = span.to): Promise<Attribution> {
  const { root, snapshots } = goal;
  const { store } = snapshots;
  const records = readRecords(goal, span.turnId);
  const baseline = records.findLast((record) => record.type === 'baseline');
  const [changes, laterChanges, entries] = await Promise.all([
    store.changes(span.from, span.to),
    store.changes(span.to, current),
    baseline ? readReflogSince(root, baseline.reflogCursor) : [],
  ]);
  const paths: Record<Verdict, string[]> = { agent: [], user: [], unknown: [], contested: [] };
  if (!baseline) return { ...paths, unknown: changes.map(({ path }) => path) };

  const timeline = buildTimeline(records, baseline.at, span.lastHeartbeatAt);
  const { calls, endedAt, hasToolEvents } = timeline;
  const traced = baseline.gitTrace && entries.length > 0 ? readGitTrace(baseline.gitTrace, root) : [];
  const isDuring = (intervals: Interval[], { earliestAt, latestAt }: (typeof entries)[number]): boolean =>
    earliestAt <= endedAt && intervals.some((interval) => overlaps(interval, earliestAt, latestAt));
  const agentGit = [...traced, ...calls.filter(({ movesHead }) => movesHead)];
  const agentEntries = entries.filter((entry) => isDuring(agentGit, entry));
  const userEntries = entries.filter((entry) => !agentEntries.includes(entry));
  const committedFiles = await findCommittedFiles(store, userEntries, changes);
  // A command can hide its git processes from the trace, and must not get past `scope` that way.
  const commands = hasToolEvents ? calls.filter(({ kind }) => kind !== 'edit') : [];

  const changedLater = new Set(laterChanges.map(({ raw }) => raw));
  const kept: Pick<Change, 'raw' | 'after'>[] = [];
  for (const change of changes) {
    const file = statChange(root, change.raw, summarise(change).change);
    let verdict = attributeFile(timeline, changedLater.has(change.raw) ? { ...file, changedAt: null } : file);
    const committed = committedFiles.get(change.raw);
    if (committed && verdict !== 'user' && committed.version?.object === change.after?.object)
      verdict = isDuring(commands, committed.entry) ? 'contested' : 'user';
    if (verdict === 'user' || verdict === 'contested') kept.push(change);
    else if (committed) kept.push({ raw: change.raw, after: committed.version });
    paths[verdict].push(change.path);
  }
  const reflog = { start: baseline.reflogCursor, agent: agentEntries.map(({ cursor }) => cursor) };
  const keptEdit = kept.length > 0 ? { from: span.from, to: await store.edit(span.from, kept) } : undefined;
  return { ...paths, keptEdit, reflog };
}

/** Attributes the changes of a turn that has ended, and stores that. `agentPaths` are all that are not known to be the user's. */
export async function recordAttribution(
  goal: Goal,
  span: TurnSpan,
  current?: string,
): Promise<{ attribution?: string; paths: string[]; agentPaths: string[] }> {
  new ModeTable(goal.snapshots.store).recordAfterTurn();
  if (span.from === span.to) return { paths: [], agentPaths: [] };
  const attribution = await attributeTurn(goal, span, current);
  const agentPaths = [...attribution.agent, ...attribution.unknown, ...attribution.contested].sort();
  const digest = putText(goal.database, JSON.stringify(attribution));
  return { attribution: digest, paths: [...agentPaths, ...attribution.user], agentPaths };
}

/** Attributes the open turn's changes to files that no snapshot holds. */
export function createFileAttributor(goal: Goal, turnId: string, lastHeartbeatAt?: number): FileAttributor {
  const records = readRecords(goal, turnId);
  const [baseline] = records;
  if (baseline?.type !== 'baseline') return () => 'unknown';
  const timeline = buildTimeline(records, baseline.at, lastHeartbeatAt);
  return (raw, change) => attributeFile(timeline, statChange(goal.root, raw, change));
}

/** None if the log is that of another turn. */
function readRecords(goal: Goal, turnId: string): TurnRecord[] {
  const records = getTurnLog(goal).read();
  const isOwn = (record: TurnRecord): boolean => !('turnId' in record) || record.turnId === turnId;
  return records[0]?.type === 'baseline' && isOwn(records[0]) ? records.filter(isOwn) : [];
}

function statChange(root: string, raw: RawPath, change: ChangedFile['change']): ChangedFile {
  const candidates = change === 'removed' ? [...listParents(raw).reverse(), '.'] : [raw];
  const existing = candidates.find((candidate) => statPath(root, candidate));
  const stats = existing === undefined ? undefined : statPath(root, existing);
  return {
    path: readable(raw),
    change,
    changedAt: stats?.ctimeMs ?? null,
    createdAt: stats?.birthtimeMs ?? 0,
    inode: stats?.ino || -1,
  };
}
