import { amended, type CheckResult, isMet } from '../../checks/run-check.ts';
import { accessKeys } from '../../goal/contract/access.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import { type AccessGrants, GRANT_KEYS, mergeGrants, removeAccessKeys } from '../../goal/contract/grants.ts';
import { Refusal } from '../../goal/refusal.ts';
import { listOf } from '../../goal/text.ts';

/** `contract` with the grants of the command line added, for this run only. */
export function applyGrants(contract: Contract, grants: AccessGrants = {}): Contract {
  for (const key of GRANT_KEYS) {
    const issue = accessKeys[key].safeParse(grants[key]).error?.issues[0];
    if (issue) throw new Refusal('bad_input', `--${key} ${issue.message}.`, 'Correct it and try again.');
  }
  return { ...contract, ...mergeGrants(contract, grants) };
}

/** Whoever wrote a branch also wrote its goal file, so the access in that file counts only if `isTrusted`. */
export function limitAccess(contract: Contract, isTrusted: boolean): ReturnType<typeof removeAccessKeys> {
  return isTrusted ? { contract, removedKeys: [] } : removeAccessKeys(contract);
}

/** A check that failed without the access that its contract asks for says nothing about the work. */
export function excuseLimitedAccess(result: CheckResult, removedKeys: readonly string[]): CheckResult {
  if (removedKeys.length === 0 || isMet(result) || result.finding.masked) return result;
  const cause = `--yes does not accept ${listOf(removedKeys, 6)} from the branch's goal file`;
  const remedy = 'run verify without --yes, or give --allow-net, --allow-env or --allow-read';
  return amended(result, {
    verdict: 'unverified',
    summary: `not re-checked: ${cause}; ${remedy} (${result.finding.summary})`,
  });
}
