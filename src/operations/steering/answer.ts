import type { PendingChanges } from '../../checks/seal/pending.ts';
import { criteriaOf } from '../../goal/contract/terms.ts';
import { awaitingAnswer } from '../../goal/machine/decide-answers.ts';
import type { Actor } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import type { GoalState } from '../../goal/state/state.ts';
import { redactPatch } from '../../ledger/redaction.ts';
import { quietSite } from '../../loop/actions/signed-scripts.ts';
import type { Goal } from '../../loop/goal.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import { restoreProtectedFiles } from '../../loop/proof/restore-protected.ts';
import { completeSigning, prepareSigning } from '../../loop/proof/signing.ts';
import { discardCopiesIfFinal } from '../../loop/proof/site.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { type Consent, openForPerson } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { concludeIfUnsigned } from '../session/unsigned.ts';
import { personsWords } from '../words.ts';
import { approveStep, type GatePreview } from './gate.ts';

export type ApprovalPreview = { slug: string } & (
  | {
      questions: { id: string; ask: string }[];
      /** The files that changed since signing; the whole diff if tests were rewritten. */
      changes: string;
      snapshot: string;
    }
  | { dispute: string; adopts: PendingChanges }
  | GatePreview
);

interface AnswerRequest {
  slug?: string;
  /** Empty for all that wait. */
  criteria: string[];
}

function isWaiting({ standing }: GoalState): boolean {
  return standing.status === 'waiting';
}

type ApprovalRequest = AnswerRequest & { consent: Consent<ApprovalPreview>; watch: Watcher };

/** Says yes to whatever waits, for the files exactly as they were shown. It launches nothing. */
export async function approve(project: Project, request: ApprovalRequest): Promise<GoalStatus> {
  const { goal, actor } = await openForPerson(project, project.pick(request.slug, isWaiting), 'approve');
  const { slug, state } = goal;
  if (state.standing.reason === 'approval')
    await approveStep(goal, actor, (preview) => request.consent({ slug, ...preview }));
  else await (state.standing.reason === 'disputed' ? adoptChanges : confirmCriteria)(goal, actor, request);
  concludeIfUnsigned(goal);
  discardCopiesIfFinal(goal);
  return status(project, goal.slug);
}

async function confirmCriteria(goal: Goal, actor: Actor, { criteria: named, consent }: ApprovalRequest): Promise<void> {
  const criteria = awaitingAnswer(goal.state, named);
  if (criteria instanceof Refusal) throw criteria;
  const snapshot = await goal.snapshots.take();
  const isRewrite = goal.contract.criteria.some(({ replaces }) => replaces);
  const patch = await goal.snapshots.store.patch(goal.state.origin, snapshot, isRewrite ? 'patch' : 'stat');
  await consent({
    slug: goal.slug,
    questions: criteriaOf(goal.contract).flatMap(({ id, ask }) => (ask && criteria.includes(id) ? { id, ask } : [])),
    changes: redactPatch(patch, goal.env),
    snapshot,
  });
  goal.chain.execute({ type: 'approve', criteria, snapshot }, actor);
  writeTrail(goal);
}

/** Settling a dispute for the agent is signing the same contract over the files as they now stand. */
async function adoptChanges(goal: Goal, actor: Actor, { consent, watch }: ApprovalRequest): Promise<void> {
  const { slug, contract, signature, state } = goal;
  const signing = await prepareSigning(goal, { contract, fileDigest: signature.file, watch, rereadsHoldouts: false });
  const { adopts } = signing;
  if (!adopts || adopts.files.length + adopts.ignored.length + adopts.tests.length === 0) {
    throw new Refusal(
      'wrong_status',
      'No test has changed, so there is nothing to adopt.',
      `Correct the test yourself and approve, or correct the goal and \`goalseal sign ${slug}\`, or \`goalseal resume ${slug} --note "…"\`.`,
    );
  }
  await consent({ slug, dispute: state.standing.detail, adopts });
  await completeSigning(goal, signing, actor);
}

/** Says no, and restores the protected files of a dispute. The goal waits as blocked, and the reason reaches the agent on `resume`. */
export async function reject(
  project: Project,
  { slug, criteria, reason }: AnswerRequest & { reason?: string },
): Promise<GoalStatus> {
  const { goal, actor } = await openForPerson(project, project.pick(slug, isWaiting), 'reject');
  const words = personsWords(project, reason);
  const isDispute = goal.state.standing.reason === 'disputed' && goal.state.signature !== null;
  const restored = isDispute ? await restoreProtectedFiles(goal, quietSite(goal)) : null;
  const fullReason = [words, restored?.summary].filter(Boolean).join('; ');
  goal.chain.execute({ type: 'reject', criteria, reason: fullReason }, actor);
  writeTrail(goal);
  return status(project, goal.slug);
}
