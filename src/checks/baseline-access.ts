import { relative } from 'node:path';
import { type AccessGrants, hasGrants, mergeGrants } from '../goal/contract/grants.ts';
import { getHomeDirectory } from '../process/confinement/user-paths.ts';
import { formatEndpoint } from '../process/network/policy.ts';
import { findDeniedAccess, findUrlEndpoints } from './denied-access.ts';
import { type CheckResult, isMet } from './run-check.ts';
import { filesHolding } from './seal/draft.ts';
import { type Seal, sealedChecks } from './seal/seal.ts';
import { getConfinement, type Site } from './site.ts';

const MAX_FILES_READ = 20;
const AUTHENTICATION_FAILURE = /unauthori[sz]ed|authenticat|credential|password|\btoken\b|secret|api.?key|\b40[13]\b/i;
/** Documentation and CI configuration name secrets that no check reads. */
const NOT_CODE = /(?:^|\/)\.(?:github|gitlab|circleci)|\.(?:md|rst|txt|ya?ml|example|sample)$/i;

/** The lines that mention `words` in the tests and scripts of a failed check, or in any code if a login failed. */
async function findMentions(
  site: Site,
  seal: Seal,
  failures: readonly CheckResult[],
  words: string[],
): Promise<string> {
  if (failures.length === 0 || words.length === 0) return '';
  const { store } = site.snapshots;
  const checks = sealedChecks(site.contract, seal).filter(({ criterion }) =>
    failures.some(({ finding }) => finding.criterion === criterion.id),
  );
  const hasLoginFailure = failures.some(({ output }) => AUTHENTICATION_FAILURE.test(output));
  const paths = (await filesHolding(store, seal.snapshot, words)).filter(
    (path) =>
      !NOT_CODE.test(path) && (hasLoginFailure || checks.some(({ roleOf }) => ![null, 'mixed'].includes(roleOf(path)))),
  );
  const texts = await Promise.all(paths.slice(0, MAX_FILES_READ).map((path) => store.textAt(seal.snapshot, path)));
  const lines = texts.flatMap((text) => text?.split('\n') ?? []);
  return lines.filter((line) => words.some((word) => line.includes(word))).join('\n');
}

/**
 * The access that the baseline's `results` appear to have lacked. Sources and local actions do not run at signing,
 * so for them it is what their commands name.
 */
export async function findBaselineNeeds(
  site: Site,
  seal: Seal,
  results: readonly CheckResult[],
): Promise<AccessGrants> {
  const { contract, env } = site;
  const confinement = getConfinement(site);
  const failures = results.filter((result) => !isMet(result));
  // What a failure names itself is more exact than a search of the code.
  const unexplained = failures.filter(({ deniedAccess = {} }) => !hasGrants({ ...deniedAccess, 'allow-net': [] }));
  const hiddenNames = confinement.hiddenPaths
    .map((path) => relative(getHomeDirectory(env), path))
    .filter((name) => !name.startsWith('..'));
  const mentions = await findMentions(site, seal, unexplained, [...confinement.withheld, ...hiddenNames]);
  const localActions = (contract.actions ?? []).filter(({ outward }) => !outward);
  const commands = [...(contract.sources ?? []), ...localActions].map(({ run = '' }) => run).join('\n');
  const blockedHosts = findUrlEndpoints(commands).map(formatEndpoint);
  return mergeGrants(
    ...failures.map(({ deniedAccess = {} }) => deniedAccess),
    { ...findDeniedAccess(confinement, env, { source: mentions, output: '', blockedHosts: [] }), 'allow-net': [] },
    findDeniedAccess(confinement, env, { source: commands, output: '', blockedHosts }),
  );
}
