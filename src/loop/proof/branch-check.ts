import { join, posix } from 'node:path';
import type { Round } from '../../checks/round.ts';
import { amended, type CheckResult, isMet } from '../../checks/run-check.ts';
import { recheck } from '../../checks/seal/recheck.ts';
import type { Seal } from '../../checks/seal/seal.ts';
import type { Site } from '../../checks/site.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { type CommitPlan, planCommit } from '../../workspace/commits/commit-files.ts';
import type { Omission } from '../../workspace/commits/screening.ts';
import { isAtOrUnder, readText } from '../../workspace/lent/places.ts';
import { projectPath, realPathOf, toRaw } from '../../workspace/paths.ts';
import { originOf } from '../../workspace/worktree.ts';
import type { Goal } from '../goal.ts';
import type { Keeper } from '../keeper.ts';
import { type Checkout, describeCheckout, locateWorktree, selectGoalFiles } from './commit-policy.ts';
import { sealOf } from './stored-seal.ts';
import { findUncommittedChanges } from './uncommitted-changes.ts';
import { findUncommittedOutside, type OutsideOmission, withoutPaths } from './uncommitted-outside.ts';

const REMEDIES: Record<Omission['cause'], string> = {
  secret: 'Read a secret from the environment. If the value is made up, the user can commit that file on the branch.',
  ignored: 'To commit a new ignored file, add a `!` rule for it to .gitignore.',
  repository: "Change the project's own files instead, or have the user push the submodule's commit and pin it.",
};

/** Without `describeClone`, the goal's work is in its worktree. */
export type BranchSite = Site & Pick<Keeper, 'describeClone'>;

/**
 * The results of a passing round, as they hold for the commit that the user will get. If that would differ from the
 * checked files, the commands run again on its own.
 */
export async function checkBranch(goal: Goal, site: BranchSite, round: Round): Promise<CheckResult[]> {
  const results = await getBranchResults(goal, site, round);
  for (const { finding } of results.filter((result) => !isMet(result))) site.watch({ type: 'check_finished', finding });
  return results;
}

async function getBranchResults(goal: Goal, site: BranchSite, { results, left }: Round): Promise<CheckResult[]> {
  const checkout = await (site.describeClone?.() ?? describeWorktree(goal));
  const plan = await planCommit(checkout.git, selectGoalFiles(goal, checkout));
  const [seal, { store }] = [sealOf(goal), goal.snapshots];
  const changes = await findUncommittedChanges({ store, checkout, plan, signed: seal.snapshot, left });
  const checked = failUncommittedFiles(goal, results, { checkout, plan, changes });
  const outside = await findUncommittedOutside(checkout, plan);
  const omissions = [...changes, ...outside];
  if (omissions.length === 0) return checked;

  const description = describeUncommitted(omissions);
  const rechecked = await recheckCommitted({ ...site, watch: (): void => {} }, seal, {
    checkout,
    tree: await store.edit(left, changes),
    outside,
  });
  const failures = new Map(rechecked.flatMap((result) => (isMet(result) ? [] : [[result.finding.criterion, result]])));
  const needsSubmoduleChange = omissions.some(({ cause }) => cause === 'repository') || undefined;
  const commands = checked.map((result) => {
    const failure = failures.get(result.finding.criterion);
    const summary = `it passes here, but not on the branch. ${description}`;
    return failure ? amended(failOnBranch(failure, summary), { needsSubmoduleChange }) : result;
  });
  // A model or a user judges the working files, and cannot be asked about the commit instead.
  const isVisibleToJudge = omissions.some(({ cause }) => cause !== 'ignored');
  const judged = goal.state.terms.criteria.filter(({ by }) => isVisibleToJudge && (by === 'model' || by === 'person'));
  const unjudged = judged.map(({ id }) => ({
    finding: { criterion: id, verdict: 'not_met', summary: '' } as const,
    output: '',
    report: null,
  }));
  return [...commands, ...unjudged.map((result) => failOnBranch(result, description))];
}

async function describeWorktree(goal: Goal): Promise<Checkout> {
  const { entry } = goal.chain;
  return describeCheckout(goal, locateWorktree(await originOf(entry.project ?? entry.root, goal.env), entry, goal.env));
}

/** Runs the commands on the snapshot `tree`, with none of the files outside the project that the commit lacks. */
export async function recheckCommitted(
  site: Site,
  seal: Seal,
  { checkout, tree, outside }: { checkout: Checkout; tree: string; outside: OutsideOmission[] },
): Promise<CheckResult[]> {
  const results = await withoutPaths(checkout.git.cwd, outside, () => recheck(site, seal, tree));
  const tracked = outside.filter(({ isTracked }) => isTracked);
  return tracked.length === 0 ? results : results.map((result) => failOnBranch(result, describeUncommitted(tracked)));
}

/** It is no masked result: no test was changed, so there is nothing for the user to approve. */
function failOnBranch({ finding: { criterion, secret }, output }: CheckResult, summary: string): CheckResult {
  return { finding: { criterion, verdict: 'not_met', summary: oneLine(summary, 900), secret }, output, report: null };
}

/** Names what the branch lacks, and how to get it there. */
export function describeUncommitted(changes: readonly Omission[]): string {
  const files = listOf(
    changes.map(({ path, reason }) => `${path} (${reason})`),
    4,
  );
  return [`The branch cannot hold ${files}.`, ...new Set(changes.map(({ cause }) => REMEDIES[cause]))].join(' ');
}

/** A `file` criterion is met only if the user ends up with that file: on the branch, or in the project already. */
export function failUncommittedFiles(
  { contract, root }: Goal,
  results: CheckResult[],
  { checkout, plan, changes }: { checkout: Checkout; plan: CommitPlan; changes: readonly Omission[] },
): CheckResult[] {
  const { prefix, projectTop } = checkout;
  const findOmission = (path: string): Omission | undefined => {
    const change = changes.find((other) => other.path === path);
    const raw = toRaw(prefix + path);
    if (change || plan.files.has(raw)) return change;
    if (projectTop !== null && readText(projectTop, prefix + path) === readText(root, path)) return undefined;
    if ([...plan.pins.keys()].some((pinned) => isAtOrUnder(raw, pinned))) return undefined;
    return {
      cause: 'ignored',
      reason: 'ignored, and the project has its own',
      ...plan.rejections.find((other) => isAtOrUnder(raw, other.raw)),
      path,
    };
  };
  return results.map((result) => {
    const file = contract.criteria.find(({ id }) => id === result.finding.criterion)?.file;
    if (file === undefined || !isMet(result)) return result;
    // The file may be a link, and then the branch needs its target too.
    const omission =
      findOmission(posix.normalize(file)) ?? findOmission(projectPath(root, realPathOf(join(root, file))));
    return omission ? failOnBranch(result, describeUncommitted([omission])) : result;
  });
}
