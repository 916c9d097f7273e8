import { randomUUID } from 'node:crypto';
import { existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { amended, type CheckResult } from '../../checks/run-check.ts';
import { allowingForChecks, finishSeal, withIgnored } from '../../checks/seal/baseline.ts';
import { hiddenSince } from '../../checks/seal/borrowed.ts';
import { draftSeal } from '../../checks/seal/draft.ts';
import { recheck } from '../../checks/seal/recheck.ts';
import type { Seal } from '../../checks/seal/seal.ts';
import type { Site } from '../../checks/site.ts';
import { type CommandCriterion, commandCriteria } from '../../goal/contract/terms.ts';
import type { Receipt } from '../../goal/receipt/receipt.ts';
import { Refusal } from '../../goal/refusal.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { Database } from '../../ledger/database.ts';
import { recordSecrets } from '../../ledger/secret-digests.ts';
import { probe } from '../../loop/proof/probes.ts';
import { findEnvDirectories, readEnvFiles } from '../../workspace/env-files.ts';
import { isDependencyFolder } from '../../workspace/lent/kinds.ts';
import { EMPTY_TREE } from '../../workspace/object-store.ts';
import { discard } from '../../workspace/scratch-folder.ts';
import { Snapshots } from '../../workspace/snapshots.ts';
import { copiesFolder } from '../../workspace/spare-copy.ts';
import type { Project } from '../project.ts';
import { fallsShort } from './checks.ts';
import type { Signed } from './signed.ts';

export interface Clone {
  site: Site;
  left: string;
  signed: Signed;
  hasBase: boolean;
  receipt: Receipt | null;
}

/** Lends `work` a site whose snapshots and copies are gone afterwards. */
export async function withScratchSite<Result>(
  project: Project,
  given: Pick<Site, 'contract' | 'watch' | 'env'>,
  work: (site: Site) => Promise<Result>,
): Promise<Result> {
  const { root } = project;
  recordSecrets(project.home, findEnvDirectories(root).flatMap(readEnvFiles));
  // The sandbox hides one folder from the checks, so it must be the one with the ledger, if there is one.
  const hasLedger = Database.exists(project.home);
  const home = hasLedger ? project.home : realpathSync.native(mkdtempSync(join(tmpdir(), 'goalseal-')));
  const id = `verify-${randomUUID()}`;
  const [snapshots, copies] = [new Snapshots(home, id, root, []), join(copiesFolder(home), id)];
  try {
    return await work({ ...given, root, home, copies, snapshots });
  } finally {
    for (const folder of hasLedger ? [snapshots.store.folder, copies] : [home]) discard(folder);
  }
}

/** Takes a baseline on what was signed, as signing did, and then runs the sealing pass. Holdouts are not to be had. */
export async function recheckClone(given: Clone): Promise<CheckResult[]> {
  const { site, left } = given;
  // What only this machine's rules hide is the reviewer's own, and is taken as found, like any ignored input.
  const own = await hiddenSince(site, given.signed.snapshot, left);
  const signed = { ...given.signed, snapshot: await site.snapshots.store.edit(given.signed.snapshot, own) };
  const clone = { ...given, signed };
  const blank = await withIgnored(site, { snapshot: signed.snapshot, described: [], footings: {} }, signed.origin);
  const results = await probeClone(clone);
  for (const criterion of commandCriteria(site.contract.criteria).filter(({ holdout }) => !holdout)) {
    const result = await recheckCriterion(clone, blank, criterion);
    results.push(allowingForInputs(clone, result));
  }
  return results;
}

async function probeClone({ site, signed, hasBase }: Clone): Promise<CheckResult[]> {
  const results = await probe(site, { began: hasBase ? signed.origin : EMPTY_TREE, performed: null });
  return results.map((result) => {
    const isBlind =
      !hasBase && site.contract.criteria.some(({ id, fresh }) => fresh && id === result.finding.criterion);
    return isBlind ? fallsShort(result, 'fresh needs the file as it was before, so give --base') : result;
  });
}

async function recheckCriterion(clone: Clone, blank: Seal, criterion: CommandCriterion): Promise<CheckResult> {
  const { 'new-tests': newTests, replaces, ...plain } = criterion;
  const attempt = async (asked: CommandCriterion, snapshot: string): Promise<CheckResult> => {
    const site = { ...clone.site, contract: { ...clone.site.contract, criteria: [asked] } };
    const draft = { ...blank, ...(await draftSeal(site, snapshot, async () => null)) };
    // The code under test would make a poor baseline for itself.
    const seal = snapshot === clone.left ? draft : (await finishSeal(site, draft, new Map())).seal;
    const [footing] = Object.values(seal.footings);
    // A stand-in holds the agent's own tests, which are new although they fail at the baseline.
    if (footing && clone.signed.standIns.length > 0) footing.redAtOrigin = [];
    const [result] = (await recheck(site, await allowingForChecks(site, seal), clone.left)) as [CheckResult];
    return asked.replaces && !footing?.expected ? fallsShort(result, 'the old command reports no tests here') : result;
  };

  if (!clone.hasBase && (newTests || replaces)) {
    const why = `${newTests ? 'new-tests' : 'replaces'} needs the code as it was before, so give --base`;
    return fallsShort(await attempt(plain, clone.signed.snapshot), why);
  }
  try {
    return await attempt(criterion, clone.signed.snapshot);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return fallsShort(await attempt(plain, clone.left), `no baseline could be taken. ${oneLine(error.message, 300)}`);
  }
}

/** A failure says nothing about the work if it comes from the lack of something that git ignores. */
function allowingForInputs({ site: { root }, left, receipt }: Clone, result: CheckResult): CheckResult {
  const { verdict, masked, summary } = result.finding;
  const missing = receipt?.ignored.flatMap(({ path }) => (existsSync(join(root, path)) ? [] : path)) ?? [];
  if (verdict === 'met' || masked || missing.length === 0) return result;
  const isNeeded = (path: string): boolean =>
    isDependencyFolder(root, path) || path.endsWith('venv') || result.output.includes(basename(path));
  const lack = `this clone lacks ${listOf(missing)}, which git ignores`;
  return left === receipt?.tree || missing.some(isNeeded)
    ? amended(result, { verdict: 'unverified', summary: `not re-checked: ${lack} (without that: ${summary})` })
    : amended(result, { summary: `${summary}; ${lack}` });
}
