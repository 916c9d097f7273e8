import { isMet } from '../../checks/run-check.ts';
import { finishSeal, withIgnored } from '../../checks/seal/baseline.ts';
import { copyHoldout, draftSeal, type SealDraft } from '../../checks/seal/draft.ts';
import { type PendingChanges, pendingChanges, succeed } from '../../checks/seal/pending.ts';
import { sealedChecks } from '../../checks/seal/seal.ts';
import { outsidePath, type Site } from '../../checks/site.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import { voidedBy } from '../../goal/contract/facts.ts';
import { type CommandCriterion, commandCriteria, criteriaOf, termsOf } from '../../goal/contract/terms.ts';
import { linkedGoals } from '../../goal/horizon/terms.ts';
import { alreadyMet } from '../../goal/machine/decide-answers.ts';
import type { Actor } from '../../goal/machine/events.ts';
import { Refusal } from '../../goal/refusal.ts';
import { afterAmendment } from '../../goal/state/course.ts';
import { putText } from '../../ledger/blobs.ts';
import type { RawPath } from '../../workspace/git.ts';
import { commandsOf, treeAsSigned } from '../actions/signed-scripts.ts';
import type { Goal } from '../goal.ts';
import type { Watcher } from '../happenings.ts';
import { writeTrail } from '../history/trail.ts';
import { recordBaseline } from '../horizon.ts';
import { type BaselineReview, runBaseline } from './baseline-run.ts';
import { probeOn, storeRound } from './checking.ts';
import { backUpExcludedFiles, scanAfterChecks } from './excluded-files.ts';
import { discardCopies, siteOf } from './site.ts';
import { sealOf, storeSeal } from './stored-seal.ts';

export interface SigningRequest {
  contract: Contract;
  fileDigest: string;
  watch: Watcher;
  /** Otherwise held-out folders stay as they were last signed. */
  rereadsHoldouts: boolean;
}

/** All that a person is shown. Nothing has been run or recorded yet. */
export interface Signing {
  site: Site;
  fileDigest: string;
  draft: SealDraft;
  uncaptured: RawPath[];
  /** Null for a first signature. */
  adopts: PendingChanges | null;
}

export async function prepareSigning(goal: Goal, request: SigningRequest): Promise<Signing> {
  const { contract, fileDigest, watch } = request;
  const site = siteOf(goal, contract, watch);
  const { snapshot, uncaptured } = await goal.snapshots.takeForSigning({ lasts: true });
  const draft = await draftSeal(site, snapshot, (criterion) =>
    holdoutOf(goal, site, criterion, request.rereadsHoldouts),
  );
  if (!goal.state.signature) return { site, fileDigest, draft, uncaptured, adopts: null };
  const scripts = await treeAsSigned(goal, commandsOf(contract), snapshot);
  const changes = await pendingChanges({ ...site, contract: goal.contract }, sealOf(goal), snapshot, scripts.restored);
  // Raising a budget is no occasion to let tests go.
  const disputed = goal.state.standing.reason === 'disputed' ? goal.state.evidence : [];
  const tests = disputed.flatMap(({ absent }) => (absent ? goal.document<string[]>(absent) : []));
  return { site, fileDigest, draft, uncaptured, adopts: { ...changes, tests } };
}

async function holdoutOf(goal: Goal, site: Site, criterion: CommandCriterion, reread: boolean): Promise<string | null> {
  const { id, holdout } = criterion;
  if (holdout === undefined) return null;
  const signed = goal.state.signature && goal.contract.criteria.some((old) => old.id === id && old.holdout === holdout);
  const tree = (reread && (await copyHoldout(site, criterion))) || (signed && sealOf(goal).footings[id]?.holdout);
  if (tree) return tree;
  throw new Refusal(
    'not_found',
    `The holdout of ${id}, ${outsidePath(site, holdout)}, does not exist.`,
    'Give its path from the top of the project.',
  );
}

/** Takes the baseline, in place and in the sealed copy, and records the signature with it. */
export async function completeSigning(
  goal: Goal,
  signing: Signing,
  actor: Actor,
  review?: BaselineReview,
): Promise<void> {
  const { site: shown, uncaptured, adopts } = signing;
  const snapshot = await stillAsShown(signing);
  await backUpExcludedFiles(goal, snapshot);
  const begun = await withIgnored(shown, { ...signing.draft, snapshot }, goal.state.origin || snapshot);
  const voided = goal.state.signature ? voidedBy(goal.contract, shown.contract) : [];
  const amended = { ...goal.state, course: afterAmendment(goal.state.course, voided) };
  const probed = await probeOn({ state: amended }, shown, snapshot);
  const { site, fileDigest, asLeft } = await runBaseline(signing, begun, review);
  const { contract } = site;
  scanAfterChecks(goal, 'baseline');
  const left = await goal.snapshots.take();
  const terms = termsOf(contract);
  const isAllMet =
    [...probed, ...asLeft.values()].filter(isMet).length === criteriaOf({ ...contract, critic: false }).length;
  const goesOn = terms.schedule !== null || linkedGoals(terms.horizon).length > 0;
  if (isAllMet && !goesOn && goal.state.usage.iterations === 0) {
    if (!goal.state.signature && !goal.state.session) discardCopies(goal);
    throw alreadyMet(goal.slug);
  }

  const { seal: fresh, results } = await finishSeal(site, begun, asLeft);
  const seal = adopts ? succeed(sealOf(goal), fresh, unchangedCommands(goal.contract, contract), adopts) : fresh;
  const { database } = goal;
  database.transaction(() => {
    const signature = {
      contract: putText(database, JSON.stringify(contract)),
      file: fileDigest,
      snapshot,
      uncaptured: putText(database, JSON.stringify(uncaptured)),
      ...storeSeal(goal, seal),
    };
    const adopted = adopts ? [...adopts.files, ...adopts.ignored, ...adopts.tests] : [];
    const baseline = storeRound(goal, site, snapshot, { results: [...probed, ...results], left });
    goal.chain.execute({ type: 'sign', signature, terms, baseline, adopted, voided }, actor);
    recordBaseline(goal);
  });
  writeTrail(goal);
}

/** A person may take minutes to answer. Other edits meanwhile are welcome, but not to what the checks rest on. */
async function stillAsShown({ site, draft }: Signing): Promise<string> {
  const now = await site.snapshots.take();
  const checks = sealedChecks(site.contract, draft);
  const changes = await site.snapshots.store.changes(draft.snapshot, now);
  const touched = changes.find(({ path }) => checks.some(({ roleOf }) => roleOf(path)));
  if (!touched) return now;
  throw new Refusal('busy', `${touched.path} changed after it was shown to you.`, 'Run the command again.');
}

function unchangedCommands(before: Contract, after: Contract): string[] {
  return commandCriteria(after.criteria)
    .filter(
      ({ id, run, replaces, holdout }) =>
        !holdout && before.criteria.some((old) => old.id === id && old.run === run && old.replaces === replaces),
    )
    .map(({ id }) => id);
}
