import { redactPatch } from '../../ledger/redaction.ts';
import { isAtOrUnder } from '../../workspace/lent/places.ts';
import type { Site } from '../site.ts';
import { labelOf } from '../test-names.ts';
import { hiddenSince, ignoredSinceSigning, inspectBorrowed } from './borrowed.ts';
import { carryOver } from './expectation.ts';
import { findOutsideTampering } from './outside-dependencies.ts';
import { describeUnsignedOutsideFiles } from './outside-review.ts';
import { type Seal, sealedChecks } from './seal.ts';
import { sealedTree } from './sealed-tree.ts';
import { findRebuiltOutputs } from './stale-output.ts';

/** What does not count under the present seal, and would under a new one. A person sees it before adopting it. */
export interface PendingChanges {
  /** Protected files that differ from how they were signed. */
  files: string[];
  patch: string;
  /** Ignored files and installed dependencies that differ. They may be secret or huge, so only their names are shown. */
  ignored: string[];
  /** Signed tests that no longer run, and would no longer be required. */
  tests: string[];
}

export async function pendingChanges(
  site: Site,
  seal: Seal,
  left: string,
  scripts: readonly string[] = [],
): Promise<Omit<PendingChanges, 'tests'>> {
  const { store } = site.snapshots;
  const restored = new Set(scripts);
  for (const check of sealedChecks(site.contract, seal)) {
    for (const path of (await sealedTree(site, check, { signed: seal.snapshot, left }, 'as_signed')).restored)
      restored.add(path);
  }
  const changes = (await store.changes(seal.snapshot, left)).filter(({ path }) => restored.has(path));
  const { tampered, withheld } = await inspectBorrowed(site, seal);
  const hidden = await hiddenSince(site, seal.snapshot, left);
  const patch = await store.patch(seal.snapshot, await store.edit(seal.snapshot, changes), 'patch');
  const outside = await describeUnsignedOutsideFiles(site, seal);
  const ignored = await ignoredSinceSigning(site, seal);
  const rebuilt = (await findRebuiltOutputs(site, seal, left)).filter(
    (output) => !ignored.some((path) => isAtOrUnder(path, output)),
  );
  return {
    files: [...restored, ...outside.paths],
    patch: redactPatch(patch + outside.patch, site.env),
    ignored: [
      ...[...tampered, ...(await findOutsideTampering(site, seal)), ...hidden].map(({ path }) => path),
      ...withheld,
      ...ignored,
      ...rebuilt,
    ],
  };
}

/** A new seal that still asks what the old one asked of the same commands, except where `adopted` lets it go. */
export function succeed(old: Seal, next: Seal, sameCommand: readonly string[], adopted: PendingChanges): Seal {
  const isReleased = (test: { file: string; name: string; source?: string }): boolean =>
    adopted.files.includes(test.source ?? test.file) ||
    adopted.tests.some((label) => label === labelOf(test) || label === test.file);
  const footings = Object.entries(next.footings).map(([id, footing]) => {
    const before = sameCommand.includes(id) ? old.footings[id] : undefined;
    if (!before) return [id, footing];
    const expected = carryOver(footing.expected, before.expected, isReleased);
    const overruled = footing.overruled?.filter(
      (way) => before.overruled?.includes(way) || adopted.tests.includes(way),
    );
    const { redAtOrigin, greenAtOrigin } = before;
    const wasRed = before.wasRed || footing.wasRed;
    return [id, { ...footing, expected, overruled, wasRed, redAtOrigin, greenAtOrigin }];
  });
  const outside = next.outside && { ...next.outside, origin: (old.outside ?? next.outside).origin };
  return { ...next, outside, footings: Object.fromEntries(footings) };
}
