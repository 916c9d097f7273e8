import { findBaselineNeeds } from '../../checks/baseline-access.ts';
import { type AccessGrants, GRANT_KEYS, hasGrants, mergeGrants } from '../../goal/contract/grants.ts';
import { Refusal } from '../../goal/refusal.ts';
import { appendToList } from '../../goal/yaml/append.ts';
import { digestOf } from '../../ledger/digest.ts';
import type { BaselineReview } from '../../loop/proof/baseline-run.ts';
import { readGoalFile, writeInGoalFolder } from '../../workspace/goal-folder.ts';
import { goalFileName } from '../../workspace/project.ts';
import { type GoalFile, loadGoalFile } from '../goal-file.ts';

/** What the baseline lacked, for the user to grant or refuse. */
export interface AccessRequest {
  slug: string;
  needs: AccessGrants;
  /** An agent has worked on this goal, so the code that asked for the access may be the agent's. */
  hasAgentCode: boolean;
}

/** A goal file with grants added, which is not on disk until `save` is called. */
export interface GrantedGoalFile extends GoalFile {
  save(): void;
}

function omitGranted(grants: AccessGrants, granted: AccessGrants): AccessGrants {
  return mergeGrants(
    ...GRANT_KEYS.map((key) => ({ [key]: grants[key]?.filter((value) => !granted[key]?.includes(value)) })),
  );
}

function readUnchanged(root: string, slug: string, { fileDigest }: GoalFile): Buffer {
  const bytes = readGoalFile(root, slug);
  if (bytes && digestOf(bytes) === fileDigest) return bytes;
  throw new Refusal('busy', `${goalFileName(slug)} changed after it was shown to you.`, 'Run the command again.');
}

/** Adds `grants` to the text of `file`, which keeps its comments. */
export function addGrants(root: string, slug: string, file: GoalFile, grants: AccessGrants): GrantedGoalFile {
  const missing = omitGranted(grants, file.contract);
  if (!hasGrants(missing)) return { ...file, save: (): void => {} };
  const text = GRANT_KEYS.reduce(
    (source, key) => (missing[key]?.length ? appendToList(source, key, missing[key]) : source),
    readUnchanged(root, slug, file).toString(),
  );
  return {
    ...loadGoalFile(root, slug, Buffer.from(text)),
    save(): void {
      readUnchanged(root, slug, file);
      writeInGoalFolder(root, slug, 'goal.yaml', text);
    },
  };
}

/** Asks for what a baseline lacked, and records a yes in the goal file under `root`. */
export function createBaselineReview(
  root: string,
  request: Omit<AccessRequest, 'needs'>,
  requestAccess: (request: AccessRequest) => Promise<boolean>,
): BaselineReview {
  return async ({ site, fileDigest }, seal, results) => {
    const { contract } = site;
    const needs = omitGranted(await findBaselineNeeds(site, seal, results), contract);
    if (!hasGrants(needs) || !(await requestAccess({ ...request, needs }))) return null;
    const granted = addGrants(root, request.slug, { contract, fileDigest }, needs);
    granted.save();
    return granted;
  };
}
