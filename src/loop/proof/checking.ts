import { isolationAt, type Round, runRound } from '../../checks/round.ts';
import { amended, type CheckResult, isMet } from '../../checks/run-check.ts';
import type { Site } from '../../checks/site.ts';
import type { CheckRound } from '../../goal/machine/events.ts';
import { startOf } from '../../goal/state/state.ts';
import { listOf } from '../../goal/text.ts';
import { putText } from '../../ledger/blobs.ts';
import { redactStrings } from '../../ledger/redaction.ts';
import type { Goal } from '../goal.ts';
import type { BranchSite } from './branch-check.ts';
import { listConcurrentEdits } from './concurrent-edits.ts';
import { probe } from './probes.ts';
import { sealOf } from './stored-seal.ts';

const MAX_ROUND_COUNT = 3;

/** A round, with the snapshot that it began on. */
export interface Measurement extends Round {
  snapshot: string;
}

/**
 * Looks at every criterion that the runtime itself can measure, on the files of `snapshot`. A passing round is
 * repeated if the files changed while the sealed copy was checked, since it would describe files that are gone.
 */
export async function measure(goal: Goal, site: Site, snapshot: string): Promise<Measurement> {
  let measurement = await measureOnce(goal, site, snapshot);
  if (!measurement.results.some(({ finding }) => finding.sealed)) return measurement;
  let editedPaths: string[] = [];
  for (let roundCount = 1; measurement.results.every(isMet) && !site.signal?.aborted; roundCount++) {
    const range = { from: measurement.left, to: await goal.snapshots.take() };
    editedPaths = await listConcurrentEdits(goal.snapshots.store, range, editedPaths);
    if (editedPaths.length === 0) break;
    const summary = `the files changed while the checks ran, ${roundCount} times in a row: ${listOf(editedPaths, 4)}`;
    const advice = 'Stop the program that writes them, or list them in .gitignore';
    const outdated = { verdict: 'unverified', summary: `${summary}. ${advice}`, sealed: false } as const;
    measurement =
      roundCount < MAX_ROUND_COUNT
        ? await measureOnce(goal, site, range.to)
        : { ...measurement, results: measurement.results.map((result) => amended(result, outdated)) };
  }
  return measurement;
}

async function measureOnce(goal: Goal, site: BranchSite, snapshot: string): Promise<Measurement> {
  let probed = await probeOn(goal, site, snapshot);
  const green = goal.state.evidence.filter((old) => old.verdict === 'met' && old.snapshot === snapshot);
  const history = { wasGreen: green.map(({ criterion }) => criterion), areOthersMet: probed.every(isMet) };
  const { results, left } = await runRound(site, sealOf(goal), snapshot, history);
  // A command may have changed or deleted the file of a `file` criterion.
  if (results.length > 0 && history.areOthersMet && site.contract.criteria.some(({ file }) => file !== undefined)) {
    probed = await probeOn(goal, { ...site, watch: (): void => {} }, snapshot);
  }
  const round = { results: [...probed, ...results], left };
  const isOnBranch = goal.chain.entry.project || site.describeClone;
  if (!isOnBranch || !round.results.every(isMet) || site.signal?.aborted) return { ...round, snapshot };
  return { results: await (await import('./branch-check.ts')).checkBranch(goal, site, round), snapshot, left };
}

export function probeOn({ state }: Pick<Goal, 'state'>, site: Site, snapshot: string): Promise<CheckResult[]> {
  const began = startOf(state) || snapshot;
  const { trial, performed } = state.course;
  return probe(site, { began, performed: trial && !trial.problem ? [...performed, trial.step.action] : performed });
}

/** Stores each output, and gives the round as the ledger records it. */
export function storeRound(
  { database, env }: Goal,
  site: Site,
  snapshot: string,
  { results, left }: Round,
): CheckRound {
  const findings = results.map(({ finding, output, absent }) => ({
    ...redactStrings(finding, env),
    output: putText(database, output),
    absent: absent && putText(database, JSON.stringify(absent)),
  }));
  return { findings, snapshot, left, isolation: isolationAt(site) };
}
