import { formatTime, toUsd } from '../../goal/units.ts';
import { Database } from '../../ledger/database.ts';
import { type RunEntry, runsIn } from '../../ledger/research-runs.ts';
import { isAlive } from '../../loop/liveness.ts';
import { folderIdentity } from '../../workspace/project.ts';
import type { Project } from '../project.ts';

export interface RunView extends Pick<RunEntry, 'id' | 'kind' | 'goal'> {
  /** `stale`: its process died. The next run or stop clears it. */
  state: 'active' | 'stale';
  startedAt: string;
  /** As of its last heartbeat. */
  usage: { seconds: number; tokens: number | null; usd: number | null };
}

export function entriesOf(project: Project): RunEntry[] {
  return Database.exists(project.home) ? runsIn(project.database, folderIdentity(project.root) ?? '') : [];
}

/** The research and dossiers that are at work in this project, or died at it. */
export function researchRuns(project: Project): RunView[] {
  return entriesOf(project).map((entry) => {
    const { id, kind, goal, startedAt, beat } = entry;
    const { tokens, microUsd } = beat.spend;
    const usage = { seconds: beat.unbookedMs / 1000, tokens, usd: microUsd === null ? null : toUsd(microUsd) };
    return { id, kind, goal, state: isAlive(entry) ? 'active' : 'stale', startedAt: formatTime(startedAt), usage };
  });
}
