import { formatDay } from '../../goal/horizon/drift.ts';
import { isFinal, nameOf } from '../../goal/state/standing.ts';
import { count, listOf } from '../../goal/text.ts';
import { formatTime } from '../../goal/units.ts';
import type { Goal } from '../../loop/goal.ts';
import { actorOf } from '../actor.ts';
import { openGoal } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { briefOn } from './brief.ts';
import { writeHorizonNote } from './notes.ts';
import { type HorizonStatus, horizonStatus, pickHorizon } from './status.ts';

export interface CheckIn extends HorizonStatus {
  /** Since the last check-out, or else since signing. So a conversation that never checked out still shows. */
  changes: string[];
  /** All that a new conversation needs, in under 2 KB. */
  text: string;
}

/** Runs no check, and is the same however often it is asked. */
export async function checkIn(project: Project, named?: string): Promise<CheckIn> {
  const goal = await openGoal(project, pickHorizon(project, named));
  const status = await horizonStatus(project, goal.slug);
  const changes = await changesSinceCheckOut(project, goal, status);
  if (!isFinal(status)) goal.chain.execute({ type: 'note_horizon', entry: { kind: 'checked_in' } }, actorOf(project));
  writeHorizonNote(project, status);
  return { ...status, changes, text: briefOn(status, goal.contract, changes) };
}

async function changesSinceCheckOut(project: Project, goal: Goal, { horizon }: HorizonStatus): Promise<string[]> {
  const { horizon: record, origin, evidence, snapshot: checked } = goal.state;
  const last = record?.handOffs.at(-1) ?? { at: record?.first.at ?? 0, snapshot: origin };
  const now = await goal.snapshots.take();
  const files = (await goal.snapshots.store.changes(last.snapshot, now)).map(({ path }) => path);
  const since = formatTime(last.at);
  const met = horizon.milestones.flatMap(({ id, metAt }) =>
    metAt && metAt >= since && metAt > horizon.startedAt ? id : [],
  );
  const linked = new Set(horizon.milestones.flatMap(({ goals }) => goals.map(({ slug }) => slug)));
  const moved = [...linked].map((slug) => project.stateOf(slug)).filter(({ updatedAt }) => updatedAt > last.at);
  const unclosed = record?.unclosed.count ?? 0;
  const isStale = goal.state.stale || now !== checked;
  return [
    unclosed > 0 &&
      `${count(unclosed, 'check-in')} had no check-out, the last on ${formatDay(record?.unclosed.lastAt ?? 0)}`,
    goal.signature.at > last.at && `the goal was amended to revision ${goal.signature.revision}`,
    met.length > 0 && `met: ${listOf(met)}`,
    ...moved.map(({ slug, standing }) => `goal ${slug} is now ${nameOf(standing)}`),
    isStale && evidence.length > 0 && 'the checks have not run on the latest files',
    files.length > 0 && `${count(files.length, 'file')}: ${listOf(files, 8)}`,
  ].filter((change) => change !== false);
}
