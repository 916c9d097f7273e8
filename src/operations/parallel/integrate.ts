import { join } from 'node:path';
import type { Seal } from '../../checks/seal/seal.ts';
import { Refusal } from '../../goal/refusal.ts';
import { listOf } from '../../goal/text.ts';
import { Chain } from '../../ledger/chain.ts';
import { digestOf } from '../../ledger/digest.ts';
import { worktreesFolder } from '../../ledger/home.ts';
import { atWork } from '../../ledger/registry.ts';
import { Goal } from '../../loop/goal.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { describeUncommitted, failUncommittedFiles, recheckCommitted } from '../../loop/proof/branch-check.ts';
import { probeOn } from '../../loop/proof/checking.ts';
import { type Checkout, createCommitPolicy } from '../../loop/proof/commit-policy.ts';
import { discardCopies, siteOf } from '../../loop/proof/site.ts';
import { sealOf } from '../../loop/proof/stored-seal.ts';
import { findUncommittedChanges } from '../../loop/proof/uncommitted-changes.ts';
import { findUncommittedOutside } from '../../loop/proof/uncommitted-outside.ts';
import { type CommitPlan, commitFiles, planCommit } from '../../workspace/commits/commit-files.ts';
import { type Omission, summarizeOmissions } from '../../workspace/commits/screening.ts';
import type { OwnGit } from '../../workspace/own-git.ts';
import { originOf, Worktree } from '../../workspace/worktree.ts';
import type { Project } from '../project.ts';
import { criteriaViews, type Rechecked } from '../verify/checks.ts';
import { findAcceptedChanges } from './accepted-changes.ts';
import { isUncommitted } from './after.ts';
import { alone, branchAt, startOf } from './worktree.ts';

const BRANCH = 'goalseal-integration';

export interface Integration {
  status: 'done' | 'waiting';
  reason: 'conflict' | 'regression' | null;
  detail: string;
  /** It only ever points at a merge on which every check has passed. Null if there was nothing to merge. */
  branch: string | null;
  /** Where the merge waits for a person. */
  worktree: string | null;
  /** What the commits have left out, and why. */
  omitted?: string[];
  /** A directory with the files from the worktree that no commit holds. */
  leftovers?: string;
  goals: { slug: string; criteria: Rechecked[] }[];
  next: string | null;
}

interface IntegrateRequest {
  watch: Watcher;
  interrupts(): AbortSignal;
}

/** Merges the branches of done goals, away from the person's own branch, and runs each goal's sealed checks on that. */
export async function integrate(project: Project, request: IntegrateRequest): Promise<Integration> {
  const { root, caller } = project;
  const origin = await originOf(root, caller.env);
  const goals = await unmerged(project, origin.git);
  const nothing = { status: 'done', reason: null, branch: null, worktree: null, goals: [], next: null } as const;
  if (goals.length === 0) return { ...nothing, goals: [], detail: 'No done goal has a branch that HEAD lacks.' };
  const worktree = new Worktree(origin, join(worktreesFolder(caller.env), `integration-${digestOf(root).slice(0, 8)}`));
  const waiting = { ...nothing, status: 'waiting', worktree: worktree.root } as const;

  return alone(project, `integrating in ${worktree.top}`, async (): Promise<Integration> => {
    const head = await origin.git.resolve('HEAD');
    // An earlier integration may hold a person's resolutions, and what they have committed to it since.
    const earlier = await origin.git.resolve(BRANCH);
    let leftovers: string | undefined;
    if (!worktree.isIntact) {
      leftovers = await worktree.retire(earlier || head);
      await worktree.create(earlier || head);
      await worktree.lend();
    }
    const opened = goals.map(({ slug }) => new Goal(project.enrol(slug), caller.env));
    const refs = [...(earlier ? [BRANCH] : []), head, ...goals.map(({ name }) => name)];
    const { conflict, omissions } = await mergeAll(worktree, opened, refs);
    const notes = { omitted: summarizeOmissions(omissions), leftovers };
    if (conflict) {
      const next = 'Resolve it in the worktree, `git add` the files, and run `goalseal integrate` here again.';
      return { ...waiting, ...notes, reason: 'conflict', detail: conflict, goals: [], next };
    }
    worktree.copyOmittedFiles((await startOf(project, opened)).omissions, { overwrite: false });
    const checkout = await describeMerge(worktree, refs);
    const plan = await planCommit(checkout.git, {
      parent: checkout.parent,
      policy: createCommitPolicy(opened, checkout),
    });
    const isAccepted = await findAcceptedChanges(opened, checkout, head);
    const checked: Integration['goals'] = [];
    const uncommitted = new Map<string, Omission>();
    for (const own of opened) {
      const { criteria, changes } = await checkOn(project, own, { worktree, checkout, plan, isAccepted }, request);
      checked.push({ slug: own.slug, criteria });
      for (const change of changes) uncommitted.set(change.path, change);
    }
    const broken = checked.flatMap(({ slug, criteria }) => (criteria.some(isRegression) ? slug : []));
    if (broken.length > 0) {
      const next = 'Mend it in the worktree, and run `goalseal integrate` here again.';
      const cause = uncommitted.size > 0 ? ` ${describeUncommitted([...uncommitted.values()])}` : '';
      const detail = `Merged, the work no longer meets ${listOf(broken)}.${cause}`;
      return { ...waiting, ...notes, reason: 'regression', detail, goals: checked, next };
    }
    await advanceBranch(origin.git, checkout.parent);
    notes.leftovers = (await worktree.retire(checkout.parent)) ?? leftovers;
    const detail = "Every goal's checks pass on the merged work.";
    // git will not merge over uncommitted copies of the branch's files, such as a new goal file.
    const first = (await origin.git.line(['status', '--porcelain', '.'])) ? 'Commit your own changes; then ' : '';
    return {
      ...nothing,
      ...notes,
      detail,
      branch: BRANCH,
      goals: checked,
      next: `${first}\`git merge ${BRANCH}\` takes it in.`,
    };
  });
}

/** A criterion with no command has no strength here: nobody is asked again. */
function isRegression({ verdict, strength }: Rechecked): boolean {
  return strength !== null && verdict !== 'met';
}

/** In the order in which they were done, which puts each after those that it builds on. */
async function unmerged(project: Project, git: OwnGit): Promise<{ slug: string; name: string }[]> {
  const done = project.slugs
    .map((slug) => project.stateOf(slug))
    .filter(({ standing }) => standing.status === 'done')
    .sort((a, b) => a.updatedAt - b.updatedAt);
  const found: { slug: string; name: string }[] = [];
  for (const { slug } of done) {
    if (isUncommitted(project, slug)) {
      const next = `\`goalseal run ${slug}\` commits it.`;
      throw new Refusal('wrong_status', `${slug} is done, but its work is not on its branch yet.`, next);
    }
    const name = project.chainOf(slug)?.entry.branch?.name;
    if (name && (await git.resolve(name)) && !(await git.isAncestor(name, 'HEAD'))) found.push({ slug, name });
  }
  return found;
}

/** The user may have committed to the branch while the checks ran, and those commits must stay on it. */
async function advanceBranch(git: OwnGit, merged: string): Promise<void> {
  if ((await git.resolve(BRANCH)) && !(await git.isAncestor(BRANCH, merged)))
    throw new Refusal('busy', `${BRANCH} has moved while the checks ran.`, 'Run `goalseal integrate` again.');
  await git.run(['branch', '--force', BRANCH, merged]);
}

/** The worktree as it stands. Only what is not in `refs` is new to the user's repository. */
async function describeMerge(worktree: Worktree, refs: string[]): Promise<Checkout> {
  const { prefix, top: projectTop, git: projectGit } = worktree.origin;
  const git = worktree.gitIn(worktree.top);
  const [parent, head] = await Promise.all([git.resolve('HEAD'), projectGit.resolve('HEAD')]);
  return { git, prefix, projectTop, lentPaths: worktree.listLentPaths(), parent, trustedCommits: [head, ...refs] };
}

/** Takes in what a person has mended since last time, and merges the rest. Describes the first conflict. */
async function mergeAll(
  worktree: Worktree,
  goals: Goal[],
  refs: string[],
): Promise<{ conflict: string | null; omissions: Omission[] }> {
  const git = worktree.gitIn(worktree.top);
  const unresolved = await worktree.conflicts();
  if (unresolved.length > 0) return { conflict: `There is still a conflict in ${listOf(unresolved)}.`, omissions: [] };
  // No ref gets this commit before `commitFiles` has screened it.
  if (await git.resolve('MERGE_HEAD')) await git.authoring(['commit', '-q', '--no-edit', '--cleanup=strip']);
  const checkout = await describeMerge(worktree, refs);
  const { parent } = checkout;
  const policy = createCommitPolicy(goals, checkout);
  const { omissions, ...mended } = await commitFiles(git, { parent, policy, message: 'Mend the merged work' });
  await worktree.moveRef('HEAD', parent, mended);
  for (const ref of refs) {
    const conflicts = await worktree.merge(ref);
    if (conflicts.length > 0) return { conflict: `${ref} conflicts with the rest in ${listOf(conflicts)}.`, omissions };
  }
  return { conflict: null, omissions };
}

/** Checks a goal on the files that the merge commit holds. `changes` is what the worktree has besides. */
async function checkOn(
  project: Project,
  own: Goal,
  {
    worktree,
    checkout,
    plan,
    isAccepted,
  }: { worktree: Worktree; checkout: Checkout; plan: CommitPlan } & Pick<Seal, 'isAccepted'>,
  request: IntegrateRequest,
): Promise<{ criteria: Rechecked[]; changes: Omission[] }> {
  const { env } = project.caller;
  const branch = await branchAt(project, own, BRANCH, worktree);
  const goal = new Goal(new Chain(own.database, atWork({ ...own.chain.entry, root: project.root, branch })), env);
  const site = siteOf(goal, goal.contract, request.watch, request.interrupts());
  const [seal, { store }, left] = [{ ...sealOf(goal), isAccepted }, goal.snapshots, await goal.snapshots.take()];
  const changes = await findUncommittedChanges({ store, checkout, plan, signed: seal.snapshot, left });
  const committed = {
    checkout,
    tree: await store.edit(left, changes),
    outside: await findUncommittedOutside(checkout, plan),
  };
  const results = goal.killSwitch === 'clear' && (await recheckCommitted(site, seal, committed));
  discardCopies(goal);
  if (!results || site.signal?.aborted)
    throw new Refusal('declined', 'The integration was stopped.', 'Remove goals/STOP if it exists, and run it again.');
  const contract = { ...goal.contract, criteria: goal.contract.criteria.filter(({ file }) => file !== undefined) };
  const probed = await probeOn(goal, { ...site, contract }, left);
  const files = failUncommittedFiles(goal, probed, { checkout, plan, changes });
  return {
    criteria: criteriaViews(goal.contract, [...results, ...files], null),
    changes: [...changes, ...committed.outside],
  };
}
