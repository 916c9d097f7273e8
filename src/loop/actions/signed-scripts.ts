import type { ProjectFiles } from '../../checks/protection/find.ts';
import { patternMatcher } from '../../checks/protection/patterns.ts';
import { rolesOf } from '../../checks/protection/protection.ts';
import { type SignedCommand, scriptsBehind, withSignedScripts } from '../../checks/scripts.ts';
import { projectFiles } from '../../checks/seal/draft.ts';
import type { Site } from '../../checks/site.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import { waiting } from '../../goal/state/standing.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { captureIgnored } from '../../workspace/ignored.ts';
import { EMPTY_TREE } from '../../workspace/object-store.ts';
import type { Goal } from '../goal.ts';
import { siteOf } from '../proof/site.ts';
import { sealOf } from '../proof/stored-seal.ts';
import type { Run } from '../runner.ts';

/** Every command of a contract besides its checks. */
export function commandsOf({ actions = [], sources = [], phases = {}, notify }: Contract): SignedCommand[] {
  return [
    ...actions.map(({ run, outward }) => ({ run, isOutward: outward })),
    ...sources,
    ...Object.values(phases).map(({ command }) => ({ run: command, isOutward: true })),
    { run: notify?.run, isOutward: true },
  ].flatMap(({ run, ...rest }) => (run === undefined ? [] : { ...rest, run }));
}

export function quietSite(goal: Goal): Site {
  return siteOf(goal, goal.contract, () => {});
}

/** An ignored script can call one that is not, so both kinds are read. */
async function signedFiles(goal: Goal, site: Site): Promise<ProjectFiles> {
  const { store } = goal.snapshots;
  const ignored = await store.changes(EMPTY_TREE, sealOf(goal).ignored.tree);
  return projectFiles(site, await store.edit(goal.signature.snapshot, ignored));
}

export async function ignoredNow({ snapshots }: Goal): Promise<string> {
  return (await captureIgnored(snapshots.store, await snapshots.ignored())).tree;
}

/**
 * Why a command that has no sandbox may not run, or null. No snapshot holds an ignored script, so one that has changed
 * cannot be swapped. What a signed command has built counts as signed.
 */
export async function objectionTo(goal: Goal, command: SignedCommand): Promise<string | null> {
  if (!command.isOutward) return null;
  const { snapshots } = goal;
  const site = quietSite(goal);
  const scripts = await scriptsBehind(site, command, await signedFiles(goal, site));
  const [roleOf, isImported] = [rolesOf(scripts, {}), patternMatcher(scripts.imported)];
  const quotedCommand = `\`${oneLine(command.run, 80)}\``;

  const ignoredChanges = await snapshots.store.changes(sealOf(goal).ignored.tree, await ignoredNow(goal));
  const ignored = ignoredChanges.flatMap(({ path, after }) =>
    after && (roleOf(path) || isImported(path)) ? path : [],
  );
  if (ignored.length > 0)
    return `${quotedCommand} rests on ${listOf(ignored)}, which git ignores and which is not as signed.`;
  if (scripts.imported.length === 0) return null;
  // A module may be the product itself, so swapping in the signed version could publish old code.
  const changes = await snapshots.store.changes(goal.signature.snapshot, await snapshots.take());
  const modules = changes.map(({ path }) => path).filter(isImported);
  if (modules.length === 0) return null;
  return `${quotedCommand} runs without a sandbox and imports ${listOf(modules)}, which changed after signing.`;
}

/** Leaves the goal disputed if there is an objection to one of `commands`. Signing again settles that. */
export async function isDisputed({ goal, runner }: Run, commands: readonly SignedCommand[]): Promise<boolean> {
  for (const command of commands) {
    const objection = await objectionTo(goal, command);
    if (objection === null) continue;
    runner.record({ type: 'hold', ending: waiting('disputed', objection) });
    return true;
  }
  return false;
}

/** `left` with the scripts behind `commands` as signed, and the paths that this puts back. */
export async function treeAsSigned(
  goal: Goal,
  commands: readonly SignedCommand[],
  left: string,
): Promise<{ tree: string; restored: string[] }> {
  const signed = goal.signature.snapshot;
  const result = { tree: left, restored: [] as string[] };
  if (left === signed || commands.length === 0) return result;
  const site = quietSite(goal);
  const files = await signedFiles(goal, site);
  for (const command of commands) {
    const { tree, restored } = await withSignedScripts(site, command, files, { signed, left: result.tree });
    result.tree = tree;
    result.restored.push(...restored);
  }
  return result;
}
