import { amended } from '../../checks/run-check.ts';
import type { Site } from '../../checks/site.ts';
import type { Finding } from '../../goal/state/evidence.ts';
import type { Goal } from '../goal.ts';
import type { Watcher } from '../happenings.ts';
import { isInPlace } from './aftermath.ts';
import { type Measurement, measure } from './checking.ts';
import { scanAfterChecks, scanUserChanges } from './excluded-files.ts';
import { restoreProtectedFiles } from './restore-protected.ts';

/**
 * Measures a goal, with the protected files restored where changes to them were rejected, or were masked and the
 * agent has moved on. Masked changes stay while they can still become a dispute, so that they can be approved.
 */
export async function measureRestoring(
  goal: Goal,
  baseSite: Site,
  snapshot: string,
  watch: Watcher,
): Promise<Measurement> {
  const { state } = goal;
  const site: Site = { ...baseSite, wrapIsolatedRun: (work) => attributeToUserDuring(goal, work) };
  if (state.deferred?.reason === 'disputed') return measure(goal, site, snapshot);
  let first: Measurement | undefined;
  if (!wasDisputeRejected(goal)) {
    first = await measure(goal, site, snapshot);
    const isStillMasked = first.results.some(({ finding }) => isMasked(finding));
    if (!state.evidence.some(isMasked) || isStillMasked || site.signal?.aborted) return first;
  }
  const restored = await restoreProtectedFiles(goal, site);
  if (!restored) return first ?? measure(goal, site, snapshot);

  watch({ type: 'protected_files_restored', summary: restored.summary });
  const { results, left } = await measure(goal, site, restored.snapshot);
  const noted = results.findIndex(({ finding }) => finding.ms !== undefined && !finding.secret);
  return {
    // The restoration is recorded as part of the round, so that it does not pass for a user's edit.
    snapshot: first?.snapshot ?? snapshot,
    left,
    results: results.map((result, index) =>
      index === noted ? amended(result, { summary: `${result.finding.summary}; ${restored.summary}` }) : result,
    ),
  };
}

/** Restores the masked changes of a goal that is out of turns. Signing a larger budget would otherwise adopt them. */
export async function restoreAfterHalt(goal: Goal, site: Site, watch: Watcher): Promise<void> {
  const { reason } = goal.state.standing;
  const isOutOfTurns = reason === 'budget' || reason === 'stalled';
  const restored = isOutOfTurns && goal.state.evidence.some(isMasked) && (await restoreProtectedFiles(goal, site));
  if (restored) watch({ type: 'protected_files_restored', summary: restored.summary });
}

function isMasked({ masked, needsApproval }: Finding): boolean {
  return masked !== undefined && !needsApproval;
}

/** `work` follows the checks in the project and cannot write there, so ignored files that change meanwhile are the user's. */
async function attributeToUserDuring<Result>(goal: Goal, work: () => Promise<Result>): Promise<Result> {
  if (isInPlace(goal)) scanAfterChecks(goal, 'check');
  const result = await work();
  if (isInPlace(goal)) scanUserChanges(goal);
  return result;
}

/** Approving a dispute records a new round, so one that is newer than the last round was rejected or resumed. */
export function wasDisputeRejected({ chain }: Goal): boolean {
  const checkedAt = chain.latest('checked')?.seq ?? 0;
  return chain.since(checkedAt, 'status_changed').some(({ standing }) => standing.reason === 'disputed');
}
