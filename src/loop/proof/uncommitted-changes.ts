import { posix } from 'node:path';
import { asCheckedOut, workingContent } from '../../workspace/checkout.ts';
import type { CommitPlan } from '../../workspace/commits/commit-files.ts';
import { GITLINK_MODE, type Omission } from '../../workspace/commits/screening.ts';
import { findSubmoduleCommit, openSubmodule } from '../../workspace/commits/submodules.ts';
import { type RawPath, readable } from '../../workspace/git.ts';
import { foldersAbove, isAtOrUnder } from '../../workspace/lent/places.ts';
import { type Change, type Entry, entriesOf, type ObjectStore } from '../../workspace/object-store.ts';
import type { OwnGit } from '../../workspace/own-git.ts';
import { toRaw } from '../../workspace/paths.ts';
import type { Checkout } from './commit-policy.ts';

/** A path of a snapshot, relative to the project, that the branch would not have as it is. `after` is what it would have. */
type UncommittedChange = Omission & Pick<Change, 'raw' | 'after'>;

interface Comparison {
  store: ObjectStore;
  checkout: Checkout;
  plan: CommitPlan;
  signed: string;
  left: string;
}

/**
 * How the commit of `plan` differs from the snapshot `left`. A file that is as it was in `signed` does not count,
 * since the user has it: it is an input, as an ignored one is.
 */
export async function findUncommittedChanges(comparison: Comparison): Promise<UncommittedChange[]> {
  const { store, checkout, plan, signed, left } = comparison;
  const prefix = toRaw(checkout.prefix);
  const changes = await store.changes(signed, left);
  const rejections = new Map(plan.rejections.map((rejection) => [rejection.raw, rejection]));
  const uncommitted = new Map<RawPath, UncommittedChange>();
  for (const { raw, path, before } of changes) {
    const rejection = [prefix + raw, ...foldersAbove(prefix + raw)].map((each) => rejections.get(each)).find(Boolean);
    if (!rejection || rejection.before?.mode === GITLINK_MODE) continue;
    const { cause, reason } = rejection;
    const committed = rejection.raw === prefix + raw ? rejection.before : null;
    const after = committed ? await copyEntry(store, checkout.git, raw, committed) : before;
    uncommitted.set(raw, { raw, path, cause, reason, after });
  }
  for (const [pinned, commit] of plan.pins) {
    if (!pinned.startsWith(prefix)) continue;
    const directory = pinned.slice(prefix.length);
    const inside = changes.filter(({ raw }) => isAtOrUnder(raw, directory));
    const reason = `in the submodule ${readable(directory)}, and not in its pinned commit`;
    for (const [raw, after] of await compareSubmodule(comparison, { directory, commit }, inside))
      uncommitted.set(raw, { raw, path: readable(raw), cause: 'repository', reason, after });
  }
  return [...uncommitted.values()];
}

/** The pinned version of each file of a submodule that differs from it. */
async function compareSubmodule(
  { store, checkout, left }: Comparison,
  { directory, commit }: { directory: RawPath; commit: string },
  changes: Change[],
): Promise<Map<RawPath, Entry | null>> {
  const { git, prefix, projectTop } = checkout;
  const path = prefix + readable(directory);
  // The worktree's files are a copy of the user's checkout, so under another pin any of them may be out of date.
  const projectCommit = projectTop && (await openSubmodule(posix.join(projectTop, path), git.env)?.resolve('HEAD'));
  const isPinMoved = Boolean(projectCommit) && projectCommit !== commit;
  const differences = new Map<RawPath, Entry | null>();
  if (changes.length === 0 && !isPinMoved) return differences;

  const submodule = await findSubmoduleCommit({ top: git.cwd, projectTop, env: git.env }, path, commit);
  const listing = await submodule?.run(['ls-tree', '-r', '-z', '--full-tree', commit]);
  const pinned = new Map(
    [...entriesOf(listing?.stdout ?? Buffer.alloc(0))].map(([raw, entry]) => [`${directory}/${raw}`, entry]),
  );
  const innerSubmodules = [...pinned].flatMap(([raw, { mode }]) => (mode === GITLINK_MODE ? raw : []));
  const isInner = (raw: RawPath): boolean => innerSubmodules.some((inner) => isAtOrUnder(raw, inner));
  for (const { raw, before } of changes) if (isInner(raw)) differences.set(raw, before);

  const present = entriesOf((await store.git(['ls-tree', '-r', '-z', left])).stdout);
  const suspects = isPinMoved ? [...pinned.keys(), ...present.keys()] : changes.map(({ raw }) => raw);
  for (const raw of new Set(suspects.filter((each) => isAtOrUnder(each, directory) && !isInner(each)))) {
    const [expected, actual] = [pinned.get(raw), present.get(raw)];
    const isSame = (entry: Entry | null | undefined): boolean =>
      entry?.object === actual?.object && entry?.mode === actual?.mode;
    if (isSame(expected)) continue;
    const after = submodule && expected ? await copyEntry(store, submodule, raw, expected) : null;
    if (!isSame(after)) differences.set(raw, after);
  }
  return differences;
}

/** A committed file as an entry of the snapshot store. */
async function copyEntry(store: ObjectStore, git: OwnGit, raw: RawPath, { mode, object }: Entry): Promise<Entry> {
  const [content] = await git.readBlobs([object]);
  return { mode, object: await store.write(asCheckedOut(content as Buffer, workingContent(store.root, raw))) };
}
