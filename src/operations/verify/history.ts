import { isolationAt } from '../../checks/round.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import type { Receipt } from '../../goal/receipt/receipt.ts';
import { Refusal } from '../../goal/refusal.ts';
import { listOf } from '../../goal/text.ts';
import { digestOf } from '../../ledger/digest.ts';
import { redactPatch } from '../../ledger/redaction.ts';
import { goalFileName } from '../../workspace/project.ts';
import { Repository } from '../../workspace/repository.ts';
import { actorOf } from '../actor.ts';
import { loadGoalFile } from '../goal-file.ts';
import type { Project } from '../project.ts';
import { applyGrants, excuseLimitedAccess, limitAccess } from './access.ts';
import { recheckClone, withScratchSite } from './clone.ts';
import { compareOutsideFiles } from './outside.ts';
import { receiptName } from './receipt.ts';
import type { Pass, VerifyRequest } from './shapes.ts';
import { findSigned, type Signed } from './signed.ts';

/** Verifies with nothing but the repository. Only what the base holds may run or count without consent. */
export async function againstHistory(
  project: Project,
  slug: string,
  base: string | null,
  receipt: Receipt | null,
  { consent, isReviewed, watch, interrupts, grants }: VerifyRequest,
): Promise<Pass> {
  const { root, caller } = project;
  if (!base && !receipt) {
    const next = project.stateOf(slug).session
      ? `A session goal has checks only once it is signed. \`goalseal status ${slug}\` shows its evidence.`
      : `Run it to its end and commit ${receiptName(slug)}, or give --base.`;
    throw new Refusal(
      'not_found',
      `${slug} is not signed here and has no receipt, so there is nothing to verify.`,
      next,
    );
  }
  const repository = new Repository(root);
  const inBase = base ? await repository.fileAt(base, goalFileName(slug)) : null;
  const { contract } = loadGoalFile(root, slug, inBase ?? undefined);
  const commit = base ?? (await repository.commitsOf(receiptName(slug), 'HEAD', 1))[0];
  const env = { ...caller.env, GOALSEAL_GOAL: slug, GOALSEAL_PHASE: 'review' };

  const limited = limitAccess(contract, inBase !== null || isReviewed);

  return withScratchSite(project, { contract: applyGrants(limited.contract, grants), watch, env }, async (site) => {
    const { store } = site.snapshots;
    const { snapshot: left } = await site.snapshots.takeForSigning();
    const signed = await findSigned(site, left, { commit, isBase: base !== null }, receipt);
    const changed = base ? await store.changes(signed.origin, signed.snapshot) : [];
    const outside = await compareOutsideFiles(site, signed.snapshot, commit);
    const files = [
      ...(inBase ? [] : [goalFileName(slug)]),
      ...changed.map(({ path }) => path),
      ...(base ? outside.paths : []),
    ];
    const isolation = isolationAt(site);
    if (files.length > 0) {
      requirePerson(project, files);
      const patch = base
        ? redactPatch((await store.patch(signed.origin, signed.snapshot, 'patch')) + outside.patch, env)
        : '';
      await consent({ slug, contract: inBase ? null : site.contract, isolation, patch });
    }
    const clone = { site: { ...site, signal: interrupts() }, left, signed, hasBase: base !== null, receipt };
    return {
      against: base ? 'base' : 'receipt',
      contract,
      left,
      results: (await recheckClone(clone)).map((result) => excuseLimitedAccess(result, limited.removedKeys)),
      accepted: files.length > 0 ? { files, reviewed: isReviewed } : null,
      ...remarksOn(
        signed,
        base ? [] : outside.paths,
        isOtherThanSigned(contract, receipt) && (inBase ? 'base' : 'branch'),
      ),
      isolation,
    };
  });
}

function requirePerson(project: Project, files: string[]): void {
  const { kind, name } = actorOf(project);
  if (kind === 'person') return;
  throw new Refusal(
    'person_only',
    `Only a person can accept ${listOf(files)}, and this looks like an agent (${name}).`,
    'Ask them to run `goalseal verify` in a terminal of their own.',
  );
}

function isOtherThanSigned(contract: Contract, receipt: Receipt | null): boolean {
  return receipt !== null && receipt.contract.digest !== digestOf(JSON.stringify(contract));
}

function remarksOn(
  { lost, planted, standIns }: Signed,
  changedOutside: string[],
  otherContract: 'base' | 'branch' | false,
): Pick<Pass, 'gaps' | 'notes'> {
  const said = (...remarks: (string | false)[]): string[] => remarks.filter((remark) => remark !== false);
  return {
    gaps: said(
      otherContract === 'branch' && 'the contract of the receipt: goal.yaml has changed since it was signed',
      lost.length > 0 && `${listOf(lost)} as signed: no commit in this clone has that version`,
      changedOutside.length > 0 && `${listOf(changedOutside)} as signed: changed since the commit of the receipt`,
      planted.length > 0 && `the installed dependencies: the branch commits ${listOf(planted)}`,
    ),
    notes: said(
      otherContract === 'base' && "The receipt is for another contract than the base's. The base's was checked.",
      standIns.length > 0 && `Signed before it was committed, so taken as the agent left it: ${listOf(standIns)}.`,
    ),
  };
}
