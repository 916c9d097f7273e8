import type { ActionBuild, Seal } from '../../checks/seal/seal.ts';
import type { Signature } from '../../goal/state/state.ts';
import { putText } from '../../ledger/blobs.ts';
import type { LocalInputs } from '../../ledger/registry.ts';
import type { Fingerprints } from '../../workspace/lent/fingerprints.ts';
import type { Goal } from '../goal.ts';

const MAX_ACTION_BUILDS = 20;

export function sealOf(goal: Goal): Seal {
  const { seal, revision } = goal.signature;
  const lent = goal.chain.entry.branch?.lent;
  const { fingerprints, inputs } = lent?.revision === revision ? lent : { ...goal.signature, inputs: undefined };
  const signed = goal.document<Seal>(seal);
  const signedTree = inputs?.signedTree ?? signed.ignored.tree;
  return {
    ...signed,
    ...(inputs?.outside && { outside: goal.document<Seal['outside']>(inputs.outside) }),
    ignored: { ...signed.ignored, tree: getActionInputs(goal, inputs) ?? signedTree },
    fingerprints: () => goal.document<Fingerprints>(fingerprints),
    listActionBuilds: () => listActionBuilds(goal, signedTree, inputs),
  };
}

/** The ignored inputs as the last action to change them left them. */
function getActionInputs({ chain, state }: Goal, inputs: LocalInputs | undefined): string | null {
  const { ignored } = state.course;
  if (!inputs || !ignored) return ignored;
  const turn = chain.latest('turn_finished', ({ result }) => result.ignored !== undefined);
  return inputs.treeByTurn[turn?.id ?? ''] ?? ignored;
}

async function listActionBuilds(
  { chain, snapshots, state }: Goal,
  signedTree: string,
  inputs: LocalInputs | undefined,
): Promise<ActionBuild[]> {
  if (!state.course.ignored) return [];
  const turns = chain.since(chain.latest('signed')?.seq ?? 0, 'turn_finished');
  const results = turns.flatMap(({ id, result: { snapshot, ignored } }) =>
    ignored ? { snapshot, ignored: inputs?.treeByTurn[id] ?? ignored } : [],
  );
  const builds: ActionBuild[] = [];
  for (let index = Math.max(0, results.length - MAX_ACTION_BUILDS); index < results.length; index++) {
    const { snapshot, ignored } = results[index] as (typeof results)[number];
    const changes = await snapshots.store.changes(results[index - 1]?.ignored ?? signedTree, ignored);
    builds.push({ snapshot, paths: changes.map(({ path }) => path) });
  }
  return builds;
}

export function storeSeal({ database }: Goal, seal: Seal): Pick<Signature, 'seal' | 'fingerprints'> {
  return {
    seal: putText(database, JSON.stringify(seal)),
    fingerprints: putText(database, JSON.stringify(seal.fingerprints())),
  };
}
