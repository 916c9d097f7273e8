import { sealedChecks } from '../../checks/seal/seal.ts';
import { sealedTree } from '../../checks/seal/sealed-tree.ts';
import { parseTestSource } from '../../checks/seal/test-source.ts';
import type { Site } from '../../checks/site.ts';
import { listOf } from '../../goal/text.ts';
import type { Change, ObjectStore } from '../../workspace/object-store.ts';
import { planRestoration } from '../../workspace/restore.ts';
import { writeEntries } from '../../workspace/write-entries.ts';
import { Authorship } from '../attribution/history.ts';
import type { Goal } from '../goal.ts';
import { sealOf } from './stored-seal.ts';

/** Added files that change how the signed tests run, although they count as tests themselves. */
const LOADED_IMPLICITLY = /(^|\/)(conftest\.py$|__mocks__\/)/;
const MAX_TURNS_SEARCHED = 20;

export interface RestoredFiles {
  /** The project's files afterwards. */
  snapshot: string;
  /** One sentence for the agent and the user. */
  summary: string;
}

/**
 * Undoes the agent's changes to protected files, as they were at the last round of checks. Later edits, the
 * user's own edits and added tests stay. Null if there is nothing to restore.
 */
export async function restoreProtectedFiles(goal: Goal, site: Site): Promise<RestoredFiles | null> {
  const { snapshots, chain, signature } = goal;
  const { store } = snapshots;
  const checked = chain.latest('checked');
  if (!checked) return null;
  const base = checked.round.left;
  const checks = sealedChecks(goal.contract, sealOf(goal));
  let tree = base;
  for (const check of checks) {
    ({ tree } = await sealedTree(site, check, { signed: signature.snapshot, left: tree }, 'as_signed'));
  }

  const userPaths = await listUserEdits(goal);
  // Where protected files alone explain a masked result, even a change that looks like added tests may be the cause.
  const isSoleCause = checked.round.findings.some(
    ({ masked, needsApproval }) => !needsApproval && masked?.every((path) => checks.some(({ roleOf }) => roleOf(path))),
  );
  const reverts: Change[] = [];
  for (const change of await store.changes(base, tree)) {
    const { path, after } = change;
    const roles = checks.map(({ roleOf }) => roleOf(path));
    const isTest = roles.includes('test') && !LOADED_IMPLICITLY.test(path);
    const onlyAddsTests = isTest && (!after || (!isSoleCause && (await keepsSignedLines(store, change))));
    if (roles.some(Boolean) && !onlyAddsTests && !userPaths.has(path)) reverts.push(change);
  }
  if (reverts.length === 0) return null;

  const target = await store.edit(base, reverts);
  const { changes } = await planRestoration(snapshots, target, (current) => [{ from: base, to: current }]);
  if (changes.length === 0) return null;
  await writeEntries(store, changes);
  const paths = changes.map(({ path }) => path);
  const command = `goalseal diff ${goal.slug} --iteration ${await findIteration(goal, paths)}`;
  return {
    snapshot: await snapshots.take(),
    summary: `restored as signed: ${listOf(paths, 4)} (\`${command}\` has the agent's version)`,
  };
}

/** Paths that a user has left different from the signed version, between turns or during one. */
async function listUserEdits(goal: Goal): Promise<Set<string>> {
  const { chain, signature } = goal;
  const { store } = goal.snapshots;
  const paths = new Set<string>();
  for (const { from, to } of new Authorship(goal, chain.latest('signed')?.seq ?? 0).userEdits) {
    const unsigned = new Set((await store.changes(signature.snapshot, to)).map(({ path }) => path));
    for (const { path } of await store.changes(from, to)) {
      if (unsigned.has(path)) paths.add(path);
      else paths.delete(path);
    }
  }
  return paths;
}

/** Whether the agent's version, `before`, adds assertions to the signed one and removes or skips nothing. */
async function keepsSignedLines(store: ObjectStore, { path, before, after }: Change): Promise<boolean> {
  if (!before || !after) return false;
  const [currentText, signedText] = [String(await store.read(before.object)), String(await store.read(after.object))];
  const [current, signed] = [parseTestSource(path, currentText), parseTestSource(path, signedText)];
  const currentLines = new Set(current.code.split('\n'));
  return (
    current.assertions.length > signed.assertions.length &&
    current.skipCount <= signed.skipCount &&
    signed.code.split('\n').every((line) => currentLines.has(line))
  );
}

/** The latest iteration that changed one of `paths`. */
async function findIteration(goal: Goal, paths: readonly string[]): Promise<number> {
  const { chain, snapshots, state } = goal;
  const signedAt = chain.latest('signed')?.seq ?? 0;
  const turns = [
    ...chain.since(signedAt, 'turn_finished').map(({ seq, iteration, result }) => ({ seq, iteration, ...result })),
    ...chain.since(signedAt, 'session_worked'),
  ].sort((a, b) => a.seq - b.seq);
  for (let index = turns.length - 1; index >= Math.max(0, turns.length - MAX_TURNS_SEARCHED); index--) {
    const { iteration, snapshot } = turns[index] as (typeof turns)[number];
    const changes = await snapshots.store.changes(turns[index - 1]?.snapshot ?? goal.signature.snapshot, snapshot);
    if (changes.some(({ path }) => paths.includes(path))) return iteration;
  }
  return state.usage.iterations;
}
