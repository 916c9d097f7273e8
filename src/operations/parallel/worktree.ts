import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { inspectBorrowed } from '../../checks/seal/borrowed.ts';
import { Refusal } from '../../goal/refusal.ts';
import { isFinal, nameOf } from '../../goal/state/standing.ts';
import { listOf } from '../../goal/text.ts';
import { putText } from '../../ledger/blobs.ts';
import { Chain } from '../../ledger/chain.ts';
import { digestOf } from '../../ledger/digest.ts';
import { type Branch, entryWithId, putBranch } from '../../ledger/registry.ts';
import { Goal } from '../../loop/goal.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import { isInPlace } from '../../loop/proof/aftermath.ts';
import {
  type Checkout,
  createInitialIgnoreFilter,
  createSecretFinder,
  describeCheckout,
  locateWorktree,
  selectGoalFiles,
} from '../../loop/proof/commit-policy.ts';
import { discardCopies, siteOf } from '../../loop/proof/site.ts';
import { sealOf } from '../../loop/proof/stored-seal.ts';
import { takeFreeFolder } from '../../process/folder-lock.ts';
import { type CommitResult, commitFiles, screenHistory } from '../../workspace/commits/commit-files.ts';
import { combineFilters } from '../../workspace/commits/ignore-rules.ts';
import { summarizeOmissions } from '../../workspace/commits/screening.ts';
import { readGoalFile, writeInGoalFolder } from '../../workspace/goal-folder.ts';
import { copyToLeftovers } from '../../workspace/leftovers.ts';
import { takeFingerprints } from '../../workspace/lent/fingerprints.ts';
import { OwnGit } from '../../workspace/own-git.ts';
import { toRaw } from '../../workspace/paths.ts';
import { folderIdentity } from '../../workspace/project.ts';
import {
  commitAsItStands,
  type InitialCommit,
  type Origin,
  originOf,
  type Worktree,
} from '../../workspace/worktree.ts';
import { writeEntries } from '../../workspace/write-entries.ts';
import type { Project } from '../project.ts';
import { branchesBefore } from './after.ts';

/** Where new branches begin. A batch has one for all its goals, so that later edits reach none of them. */
export interface Start extends InitialCommit {
  origin: Origin;
}

export async function startOf({ root, caller }: Pick<Project, 'root' | 'caller'>, goals: Goal[]): Promise<Start> {
  const origin = await originOf(root, caller.env);
  const filterIgnored = combineFilters(goals.map((goal) => createInitialIgnoreFilter(goal, origin)));
  return {
    origin,
    ...(await commitAsItStands(origin, { filterIgnored, findSecrets: createSecretFinder(caller.env, [root]) })),
  };
}

/** Refuses while another process is at the same job. */
export async function alone<Result>({ home }: Project, job: string, work: () => Promise<Result>): Promise<Result> {
  const locks = join(home, 'locks', digestOf(job));
  const { folder, release } = takeFreeFolder(locks);
  try {
    if (folder === join(locks, '1')) return await work();
    throw new Refusal('busy', `Another process is ${job}.`, `Let it finish. If it died elsewhere, delete ${locks}.`);
  } finally {
    release();
  }
}

/** Gives a goal a branch and a worktree of its own. One whose worktree has been deleted gets it back from its branch. */
export async function enterWorktree(project: Project, goal: Goal, start?: Start): Promise<Goal> {
  const { slug, chain, database } = goal;
  const { entry } = chain;
  if (entry.project && isInPlace(goal)) return goal;
  const root = entry.project ?? entry.root;
  const origin = start?.origin ?? (await originOf(root, project.caller.env));
  const worktree = locateWorktree(origin, entry, project.caller.env);

  await alone(project, `making the worktree ${worktree.top}`, async () => {
    const known = entryWithId(database, entry.id)?.branch;
    if (known?.worktree && folderIdentity(known.worktree.root) === known.worktree.folder) return;
    if (known?.worktree && worktree.isIntact) return adoptWorktree(goal, worktree, known);
    // The repository's record of a deleted worktree would still hold the branch.
    const leftovers = (await worktree.retire(known ? await origin.git.resolve(known.name) : '')) ?? known?.leftovers;
    const { name, from, isNew } = await branchFor(origin.git, slug, known);
    const initial = start ?? (await startOf({ root, caller: project.caller }, [goal]));
    let hasCreatedBranch = false;
    try {
      await worktree.create(from ?? initial.commit);
      if (!from) await mergePredecessors(worktree, slug, branchesBefore(project, goal));
      await worktree.lend();
      worktree.copyOmittedFiles(initial.omissions, { overwrite: !from });
      const branch = await branchAt(project, goal, name, worktree);
      if (isNew) await worktree.git.run(['switch', '-q', '-c', name]);
      hasCreatedBranch = isNew;
      const omitted = from ? known?.omitted : summarizeOmissions(initial.omissions);
      database.transaction(() => {
        if (goal.state.leased) throw new Refusal('busy', `${slug} has started elsewhere.`, 'Let it finish.');
        putBranch(database, entry, { ...branch, leftovers, omitted, runBase: from && known?.runBase });
      });
    } catch (error) {
      await worktree.remove();
      if (hasCreatedBranch) await origin.git.succeeds(['branch', '-D', name]);
      throw error;
    }
  });
  // The view in the project would go stale.
  rmSync(join(root, 'goals', slug, 'goal-state.md'), { force: true });
  project.reread();
  return new Goal(project.enrol(slug), project.caller.env);
}

/** A worktree that was restored from a backup is a new directory with the goal's work in it. */
function adoptWorktree({ database, chain }: Goal, { root }: Worktree, branch: Branch): void {
  putBranch(database, chain.entry, { ...branch, worktree: { root, folder: folderIdentity(root) ?? '' } });
}

/** The branch to work on. `from` is where it stands or begins, if the goal has earlier work. */
async function branchFor(
  git: OwnGit,
  slug: string,
  known: Branch | undefined,
): Promise<{ name: string; isNew: boolean; from?: string }> {
  const stem = `goalseal/${slug}`;
  const name = known?.name ?? stem;
  const tip = await git.resolve(`refs/heads/${name}`);
  if (!tip) return { name, isNew: true };
  if (!known)
    throw new Refusal('busy', `The branch ${name} exists already.`, `Rename it, or \`git branch -D ${name}\`.`);
  if (!(await git.line(['branch', '--list', '--format=%(worktreepath)', name])))
    return { name, isNew: false, from: name };
  // A person has it checked out, and to move it would change their files' meaning. No slug holds a plus.
  let number = 2;
  while (await git.resolve(`refs/heads/${stem}+${number}`)) number++;
  return { name: `${stem}+${number}`, isNew: true, from: tip };
}

async function mergePredecessors(worktree: Worktree, slug: string, branches: string[]): Promise<void> {
  for (const name of branches) {
    // A branch that is gone has been merged by a person.
    const conflicts = (await worktree.git.resolve(name)) ? await worktree.merge(name) : [];
    if (conflicts.length === 0) continue;
    const next = `Merge ${listOf(branches)} into your own branch, and run it again.`;
    throw new Refusal('wrong_status', `${slug} builds on ${name}, which conflicts in ${listOf(conflicts)}.`, next);
  }
}

/**
 * Copies of lent files have paths rewritten in them, so they need fingerprints of their own.
 * Files that were tampered with in the project keep the signed ones, and so stay caught.
 */
export async function branchAt(project: Project, goal: Goal, name: string, { root, top }: Worktree): Promise<Branch> {
  const branch = { name, top, worktree: { root, folder: folderIdentity(root) ?? '' } };
  const { database, chain, contract, signature } = goal;
  if (sealOf(goal).ignored.lent.length === 0) return branch;
  const { id, key, slug, project: home = chain.entry.root } = chain.entry;
  const inProject = new Goal(new Chain(database, { id, key, slug, root: home, folder: '' }), project.caller.env);
  const site = siteOf(inProject, contract, () => {});
  const { lent, tampered, withheld } = await inspectBorrowed(site, sealOf(inProject));
  if (tampered.length + withheld.length > 0) return branch;
  const fingerprints = putText(database, JSON.stringify(await takeFingerprints(root, lent)));
  return { ...branch, lent: { revision: signature.revision, fingerprints } };
}

/** A commit of the goal's work as it stands, with its goal file and any receipt. */
export function commitGoalFiles(goal: Goal, checkout: Checkout): Promise<CommitResult> {
  const { terms, standing } = goal.state;
  const subject = standing.status === 'done' ? terms.title : `Unfinished: ${terms.title}`;
  const message = `${subject}\n\nThe goal ${goal.slug} is ${nameOf(standing)}.\n`;
  return commitFiles(checkout.git, { ...selectGoalFiles(goal, checkout), message });
}

/** Call it before an agent can run. What the branch holds until then, the user has committed or goalseal has screened. */
export async function recordRunBase({ chain: { entry }, database, env }: Goal): Promise<void> {
  if (!entry.project || !entry.branch) return;
  const origin = await originOf(entry.project, env);
  locateWorktree(origin, entry, env).repairGitFile();
  entry.branch.runBase ||= await origin.git.resolve(`refs/heads/${entry.branch.name}`);
  putBranch(database, entry, entry.branch);
}

/** Commits what a run left in a worktree. The worktree goes once the goal has ended, and the branch stays. */
export async function leaveBranch(project: Project, goal: Goal): Promise<void> {
  const { slug, chain, state, database } = goal;
  const { entry } = chain;
  const { branch } = entry;
  if (!entry.project || !branch || state.leased || !(isInPlace(goal) || state.standing.status === 'cancelled')) return;
  const worktree = locateWorktree(await originOf(entry.project, project.caller.env), entry, project.caller.env);
  if (state.standing.status === 'done')
    branch.leftovers = (await restoreVerifiedFiles(goal, worktree)) ?? branch.leftovers;
  const { commit, omissions } = await updateBranch(goal, worktree, branch);
  Object.assign(branch, { runBase: undefined, omitted: summarizeOmissions(omissions) });
  putBranch(database, entry, branch);
  if (!isFinal(state.standing)) return;
  const leftovers = (await worktree.saveLeftovers(commit)) ?? branch.leftovers;
  putBranch(database, entry, { name: branch.name, worktree: null, leftovers, omitted: branch.omitted });
  project.reread();
  writeTrail(new Goal(project.enrol(slug), project.caller.env), true);
  await worktree.remove();
}

/** The receipt describes the files that were checked. Any that differ since are saved, and the result says where. */
async function restoreVerifiedFiles(goal: Goal, worktree: Worktree): Promise<string | undefined> {
  const { snapshots, state } = goal;
  const changes = await snapshots.store.changes(await snapshots.take(), state.snapshot);
  const editedPaths = changes.flatMap(({ raw, before }) => (before ? toRaw(worktree.origin.prefix) + raw : []));
  const leftovers = copyToLeftovers(worktree.top, editedPaths);
  if (changes.length > 0) await writeEntries(snapshots.store, changes, () => {});
  // The snapshot may have stored a secret file again.
  discardCopies(goal);
  return leftovers;
}

/** Commits the worktree's files to the branch. With no worktree left, it still screens what an agent has committed. */
async function updateBranch(goal: Goal, worktree: Worktree, { name }: Branch): Promise<CommitResult> {
  const { slug, state, root, chain } = goal;
  const tip = await worktree.origin.git.resolve(`refs/heads/${name}`);
  const hasFiles = isInPlace(goal) || worktree.isIntact;
  if (!hasFiles && !tip) return { commit: '', omissions: [], isRewritten: false };
  const file = hasFiles && readGoalFile(chain.entry.project ?? root, slug);
  if (file && digestOf(file) === state.signature?.file) writeInGoalFolder(root, slug, 'goal.yaml', file.toString());
  const git = hasFiles ? worktree.gitIn(worktree.top) : new OwnGit(worktree.origin.top, worktree.origin.git.env);
  const checkout = await describeCheckout(goal, worktree, git);
  const result = hasFiles
    ? await commitGoalFiles(goal, checkout)
    : await screenHistory(git, selectGoalFiles(goal, checkout));
  if (result.commit !== tip) await worktree.moveRef(`refs/heads/${name}`, tip, result);
  return result;
}
