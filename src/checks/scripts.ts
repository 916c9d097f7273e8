import type { Contract } from '../goal/contract/contract.ts';
import { findScripts, type ProjectFiles, type Scripts } from './protection/find.ts';
import { patternMatcher } from './protection/patterns.ts';
import { type Role, rolesOf } from './protection/protection.ts';
import { ROOT } from './protection/shell/call.ts';
import type { SealedCheck } from './seal/seal.ts';
import { type SealedTree, sealedTree } from './seal/sealed-tree.ts';
import type { Site } from './site.ts';

export interface SignedCommand {
  run: string;
  /** It runs outside the sandbox, so no script of the agent's may take part: neither a new one nor an `editable` one. */
  isOutward?: boolean;
}

/** What a command runs, going by the files that were signed. */
export function scriptsBehind({ root }: Site, { run }: SignedCommand, signed: ProjectFiles): Promise<Scripts> {
  const anywhere = (text: string): string => text.replaceAll(`${root}/`, `${ROOT}/`);
  const texts = async (paths: readonly string[]): Promise<string[]> => (await signed.texts(paths)).map(anywhere);
  return findScripts(anywhere(run), { ...signed, texts });
}

/** The files of `left`, with the scripts behind a command as they were in `signed`. */
export async function withSignedScripts(
  site: Site,
  command: SignedCommand,
  signedFiles: ProjectFiles,
  trees: { signed: string; left: string },
): Promise<SealedTree> {
  const protection = await scriptsBehind(site, command, signedFiles);
  const roleOf = rolesIn(protection, command, site.contract, new Set(signedFiles.paths));
  const footing = { protection, holdout: null, expected: null, traces: [], wasRed: false, redAtOrigin: [] };
  const asCheck: SealedCheck = {
    ...footing,
    criterion: { id: '', run: command.run },
    tools: protection.tools,
    flaky: [],
    roleOf,
    isTest: () => false,
  };
  return sealedTree(site, asCheck, trees, 'as_signed');
}

function rolesIn(
  scripts: Scripts,
  { isOutward }: SignedCommand,
  contract: Contract,
  signed: ReadonlySet<string>,
): (path: string) => Role | null {
  const [usual, unexempted] = [rolesOf(scripts, contract), rolesOf(scripts, {})];
  const isExecuted = patternMatcher(scripts.executed);
  const isImported = patternMatcher(isOutward ? scripts.imported : []);
  return (path) => {
    if (isImported(path)) return 'config';
    if (!isOutward && !signed.has(path) && (isExecuted(path) || scripts.missing.includes(path))) return null;
    // A script may well be kept beside its goal file, where nothing else is protected.
    if (path.startsWith('goals/')) return isExecuted(path) ? 'config' : null;
    return (isOutward ? unexempted(path) : null) ?? usual(path);
  };
}
