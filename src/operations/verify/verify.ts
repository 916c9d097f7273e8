import { isolationAt } from '../../checks/round.ts';
import { recheck } from '../../checks/seal/recheck.ts';
import { horizonTermsOf, linkedGoals } from '../../goal/horizon/terms.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { Verdict } from '../../goal/state/evidence.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { listOf } from '../../goal/text.ts';
import type { Goal } from '../../loop/goal.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { probeOn } from '../../loop/proof/checking.ts';
import { discardCopies, siteOf } from '../../loop/proof/site.ts';
import { sealOf } from '../../loop/proof/stored-seal.ts';
import { asCheckedOut } from '../../workspace/checkout.ts';
import { namesInGoals } from '../../workspace/project.ts';
import { Repository } from '../../workspace/repository.ts';
import { openGoal } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { applyGrants } from './access.ts';
import { criteriaViews } from './checks.ts';
import { againstHistory } from './history.ts';
import { checkRecord, readReceipt, receiptBytes, receiptName } from './receipt.ts';
import type { Pass, Verification, Verifications, VerifyRequest } from './shapes.ts';

/** Checks the chain where there is one, and runs the sealing pass again. No verdict is taken from a receipt. */
export async function verify(project: Project, asked: VerifyRequest): Promise<Verifications> {
  // A baseline's result is no news, and "masked" is only a guess until the run as left.
  const watch: Watcher = (news) => (news.type === 'check_finished' ? undefined : asked.watch(news));
  const request = { ...asked, watch };
  const base = request.base === undefined ? null : await new Repository(project.root).mergeBase(request.base);
  const seen = new Map<string, Verification | null>();

  /** A horizon stands on its linked goals, so they are verified too, each once. Null on a way that goes round. */
  const verified = async (slug: string): Promise<Verification | null> => {
    if (seen.has(slug)) return seen.get(slug) ?? null;
    seen.set(slug, null);
    const { links, ...goal } = await verifyOne(project, slug, base, request);
    for (const link of links) {
      const lack = lackOf(project, link, base);
      const verdict = lack ? null : (await verified(link))?.verdict;
      if (verdict === 'met') continue;
      if (verdict === 'not_met') goal.notes.push(`Its linked goal ${link} is not verified.`);
      else goal.gaps.push(`the linked goal ${link}: ${lack ?? (verdict ? 'see its own result' : 'it links back')}`);
      goal.verdict = worstOf([goal, { verdict: verdict ?? 'unverified' }], 'met');
    }
    seen.set(slug, goal);
    return goal;
  };
  for (const slug of await goalsMeant(project, request.slug, base)) await verified(slug);
  const goals = [...seen.values()].flatMap((goal) => goal ?? []);
  return { verdict: worstOf(goals, 'met'), goals };
}

async function verifyOne(
  project: Project,
  slug: string,
  base: string | null,
  request: VerifyRequest,
): Promise<Verification & { links: string[] }> {
  const goal = project.stateOf(slug).signature ? await openGoal(project, slug) : null;
  const chain = goal && checkRecord(goal);
  const receipt = readReceipt(project.root, slug);
  const { contract, left, results, ...pass } =
    goal && !base ? await againstLedger(goal, request) : await againstHistory(project, slug, base, receipt, request);
  const criteria = criteriaViews(contract, results, receipt);
  const signer = goal?.signature.by ?? receipt?.signed.by;
  return {
    slug,
    verdict: worstOf(criteria, pass.gaps.length > 0 ? 'unverified' : 'met'),
    base,
    chain,
    signed: signer === undefined ? null : { by: signer, authenticated: false },
    isSameTree: receipt && receipt.tree === left,
    criteria,
    ...pass,
    links: linkedGoals(horizonTermsOf(contract)),
  };
}

/** Why a linked goal has no claim to be done that could be checked, or null. */
function lackOf(project: Project, slug: string, base: string | null): string | null {
  const { signature, standing } = project.stateOf(slug);
  if (signature && !base) return standing.status === 'done' ? null : `it is ${standing.status}, and not done`;
  return receiptBytes(project.root, slug) ? null : 'it has no receipt';
}

function worstOf(parts: { verdict: Verdict }[], atBest: Verdict): Verdict {
  return (['not_met', 'unverified'] as const).find((bad) => parts.some(({ verdict }) => verdict === bad)) ?? atBest;
}

/** Against a base: every goal whose receipt comes with the branch. In a clone: every goal that has one. */
async function goalsMeant(project: Project, named: string | undefined, base: string | null): Promise<string[]> {
  const { root } = project;
  if (named !== undefined || (!base && project.slugs.some((slug) => project.stateOf(slug).signature)))
    return [project.pick(named)];
  const claimed: string[] = [];
  for (const slug of namesInGoals(root)) {
    const receipt = receiptBytes(root, slug);
    const before = base && (await new Repository(root).fileAt(base, receiptName(slug)));
    if (receipt && !(before && asCheckedOut(before, receipt).equals(receipt))) claimed.push(slug);
  }
  if (claimed.length > 0) return claimed;
  if (project.slugs.length <= 1) return [project.pick(undefined)];
  const lack = base ? 'No receipt has changed since the merge base.' : 'No goal here has a receipt.';
  throw new Refusal('not_found', lack, `Name the goal that you mean: ${listOf(project.slugs, 10)}.`);
}

async function againstLedger(goal: Goal, { watch, interrupts, grants }: VerifyRequest): Promise<Pass> {
  const { contract } = goal;
  const site = siteOf(goal, applyGrants(contract, grants), watch, interrupts());
  const left = await goal.snapshots.take();
  const results = [...(await probeOn(goal, site, left)), ...(await recheck(site, sealOf(goal), left))];
  if (isFinal(goal.state.standing)) discardCopies(goal);
  const { status } = goal.state.standing;
  const notes = status === 'done' ? [] : [`In the ledger it is ${status}, and has no receipt.`];
  const { branch } = goal.chain.entry;
  if (branch && !branch.worktree && !receiptBytes(goal.root, goal.slug)) {
    notes.push(`Its work is on the branch ${branch.name}, and not in these files. Switch to it, or merge it.`);
  }
  return { against: 'ledger', contract, left, results, accepted: null, gaps: [], notes, isolation: isolationAt(site) };
}
