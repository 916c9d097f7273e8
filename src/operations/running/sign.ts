import { stringify } from 'yaml';
import { isolationAt } from '../../checks/round.ts';
import type { PendingChanges } from '../../checks/seal/pending.ts';
import { getAllowances } from '../../checks/site.ts';
import { warnOfUnmatchedGlobs } from '../../checks/unmatched-globs.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import type { AccessGrants } from '../../goal/contract/grants.ts';
import { type Terms, termsOf } from '../../goal/contract/terms.ts';
import { critique } from '../../goal/intake/critique.ts';
import type { CheckIsolation } from '../../goal/machine/events.ts';
import { listWithheldVariables } from '../../guard/withheld-variables.ts';
import { refuseIfGuarded } from '../../ledger/guard.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { completeSigning, prepareSigning } from '../../loop/proof/signing.ts';
import { loadGoalFile } from '../goal-file.ts';
import { writeHorizonNote } from '../horizon/notes.ts';
import { refuseUnsoundHorizon } from '../horizon/soundness.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { type Consent, openForPerson } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { type AccessRequest, addGrants, createBaselineReview } from './grant-access.ts';

export interface SigningPreview {
  slug: string;
  root: string;
  contract: Contract;
  terms: Terms;
  /** What the checks rest on, in a few lines. */
  protected: string[];
  /** Scripts that the checks call and that the agent will have to write. */
  unwritten: string[];
  isolation: CheckIsolation;
  /** The variables here that look secret, which the checks will not get. */
  withheld: string[];
  /** What a careful reader would ask about the draft. */
  questions: string[];
  /** What signing again would change. */
  amendment: { previous: Contract; adopts: PendingChanges } | null;
}

export interface SignRequest {
  slug?: string;
  consent: Consent<SigningPreview>;
  watch: Watcher;
  /** Access to record in the goal file, and sign with it. */
  grants?: AccessGrants;
  /** Asked when the baseline lacked access. True grants it, and takes the baseline again. */
  requestAccess?(request: AccessRequest): Promise<boolean>;
}

/** Shows the contract and asks. Only then does it run the checks, and record the signature with that baseline. */
export async function sign(project: Project, request: SignRequest): Promise<GoalStatus> {
  const { slug: named, consent, watch, grants = {}, requestAccess } = request;
  const slug = project.pick(named, ({ signature }) => signature === null);
  const goalFile = addGrants(project.root, slug, loadGoalFile(project.root, slug), grants);
  const { contract, fileDigest } = goalFile;
  refuseIfGuarded(
    stringify(contract, { lineWidth: 0 }),
    { what: 'The goal' },
    { home: project.home, env: project.caller.env },
  );
  const { goal, actor } = await openForPerson(project, slug, 'sign');
  refuseUnsoundHorizon(project, slug, contract);
  const signing = await prepareSigning(goal, { contract, fileDigest, watch, rereadsHoldouts: true });
  const { draft, adopts, site } = signing;
  await consent({
    slug,
    root: goal.root,
    contract,
    terms: termsOf(contract),
    protected: draft.described,
    unwritten: [...new Set(Object.values(draft.footings).flatMap(({ protection }) => protection.missing))],
    isolation: isolationAt(site),
    withheld: listWithheldVariables(site.env, getAllowances(site).variables),
    questions: [...(await warnOfUnmatchedGlobs(site, draft.snapshot)), ...critique(contract)],
    amendment: adopts && { previous: goal.contract, adopts },
  });
  goalFile.save();
  const hasAgentCode = goal.state.usage.iterations > 0;
  const review = requestAccess && createBaselineReview(project.root, { slug, hasAgentCode }, requestAccess);
  await completeSigning(goal, signing, actor, review);
  const signed = await status(project, slug);
  writeHorizonNote(project, signed);
  return signed;
}
