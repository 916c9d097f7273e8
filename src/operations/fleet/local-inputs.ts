import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { projectFiles } from '../../checks/seal/draft.ts';
import { sealOutsideFiles } from '../../checks/seal/outside-files.ts';
import { sealedChecks } from '../../checks/seal/seal.ts';
import type { EventOf } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { Step } from '../../goal/state/course.ts';
import { oneLine } from '../../goal/text.ts';
import { putText } from '../../ledger/blobs.ts';
import type { LocalInputs } from '../../ledger/registry.ts';
import { runAction } from '../../loop/actions/run-action.ts';
import { ignoredNow, quietSite } from '../../loop/actions/signed-scripts.ts';
import type { Goal } from '../../loop/goal.ts';
import { sealOf } from '../../loop/proof/stored-seal.ts';
import { writeEntries } from '../../workspace/write-entries.ts';

// Ignored inputs never leave a worker, so one that takes a goal over produces its own.

/** A run of a signed command that changed ignored files. */
interface ProducingRun {
  seq: number;
  turnId: string;
  step: Step;
  isFinished: boolean;
}

/** The runs whose result follows the event `afterSeq`, oldest first. */
export function listProducingRuns({ chain }: Goal, afterSeq: number): ProducingRun[] {
  return chain.since(afterSeq, 'turn_finished').flatMap(({ id, seq, result }) => {
    const isItsIntent = ({ intent }: EventOf<'turn_intended'>): boolean => intent.id === id;
    const step = result.ignored && chain.latest('turn_intended', isItsIntent, seq)?.intent.step;
    return step ? { seq, turnId: id, step, isFinished: result.ending.kind === 'finished' } : [];
  });
}

/** Above the project, the clone has only the order's commit and this worker's set-up output, such as a root .npmrc. */
export async function resealOutsideFiles(goal: Goal): Promise<string | undefined> {
  const seal = sealOf(goal);
  if (!seal.outside) return undefined;
  const site = quietSite(goal);
  const outside = await sealOutsideFiles(
    site,
    sealedChecks(goal.contract, seal),
    await projectFiles(site, seal.snapshot),
  );
  return outside && putText(goal.database, JSON.stringify(outside));
}

export async function checkOutSnapshot({ snapshots }: Goal, snapshot: string): Promise<void> {
  await writeEntries(snapshots.store, await snapshots.store.changes(await snapshots.take(), snapshot));
}

/**
 * Fills `inputs` with this worker's counterpart of each tree of ignored inputs that the ledger names: its own set-up's
 * files, and those of earlier actions, on which the planner counts. A local action runs again, on the snapshot that it
 * had. An outward one never does: its files come from `savedDirectory`, if this worker has them.
 */
export async function reproduceInputs(
  goal: Goal,
  inputs: LocalInputs,
  { savedDirectory, signal, runsActions }: { savedDirectory: string; signal: AbortSignal; runsActions: boolean },
): Promise<void> {
  const runs = listProducingRuns(goal, 0);
  const selected = new Set(runsActions ? selectRunsToReproduce(runs) : []);
  const signedSeq = goal.chain.latest('signed')?.seq ?? 0;
  const { store } = goal.snapshots;
  let tree = await ignoredNow(goal);
  // A command reads the latest inputs to find its signed scripts, so every entry must be valid before one runs.
  const assignFrom = (start: number): void => {
    if ((runs[start]?.seq ?? 0) < signedSeq) inputs.signedTree = tree;
    for (const { turnId } of runs.slice(start)) inputs.treeByTurn[turnId] = tree;
  };
  inputs.signedTree = tree;
  assignFrom(0);
  for (const [index, run] of runs.entries()) {
    const { turnId, step } = run;
    const saved = join(savedDirectory, turnId);
    if (!selected.has(run) || (step.reach !== 'local' && !existsSync(saved))) continue;
    await checkOutSnapshot(goal, step.snapshot);
    const before = await ignoredNow(goal);
    if (step.reach === 'local') await rerunAction(goal, step, signal);
    else cpSync(saved, goal.root, { recursive: true, verbatimSymlinks: true });
    tree = await store.edit(tree, await store.changes(before, await ignoredNow(goal)));
    assignFrom(index);
  }
}

/** Of a local action, the first run, which others may need, and the last. That bounds the cost for a recurring goal. */
function selectRunsToReproduce(runs: ProducingRun[]): ProducingRun[] {
  const localRuns = runs.filter(({ step, isFinished }) => step.reach === 'local' && isFinished);
  const getLastOfEach = (ordered: ProducingRun[]): ProducingRun[] => [
    ...new Map(ordered.map((run) => [run.step.action, run])).values(),
  ];
  const selected = new Set([...getLastOfEach(localRuns), ...getLastOfEach(localRuns.toReversed())]);
  return runs.filter((run) => run.step.reach !== 'local' || selected.has(run));
}

async function rerunAction(goal: Goal, step: Step, signal: AbortSignal): Promise<void> {
  // The order's contract decides what is local, whatever the ledger says.
  const action = goal.contract.actions?.find(({ id, outward }) => id === step.action && !outward);
  if (action?.run === undefined) return;
  const { exit, output } = await runAction(goal, { ...action, run: action.run }, step, { signal });
  if (exit.kind === 'exited' && exit.code === 0) return;
  throw new Refusal(
    'unavailable',
    `The action ${action.id} failed when it was run again for its ignored files: ${oneLine(output.slice(-400), 400) || exit.kind}`,
    'Check that it works on every worker of the queue.',
  );
}
