import { Refusal } from '../../goal/refusal.ts';
import { listOf } from '../../goal/text.ts';
import { captureIgnored } from '../../workspace/ignored.ts';
import { takeFingerprints } from '../../workspace/lent/fingerprints.ts';
import { failingPart } from '../excerpt.ts';
import { findProtection } from '../protection/find.ts';
import { type CheckResult, isMet } from '../run-check.ts';
import type { Site } from '../site.ts';
import { isFlaky, labelOf } from '../test-names.ts';
import { inspectBorrowed } from './borrowed.ts';
import { projectFiles, type SealDraft } from './draft.ts';
import { expectationOf, passedIn } from './expectation.ts';
import { requireHoldoutReached } from './holdout.ts';
import { addOutsideFingerprints } from './outside-dependencies.ts';
import { overruledIn } from './overruled.ts';
import { type Footing, type Seal, type SealedCheck, sealedChecks } from './seal.ts';
import { SealedCopy, type SealedResult } from './sealed-copy.ts';
import { withheld } from './sealing-pass.ts';
import { withSources } from './sources.ts';
import { measureOutputAge } from './stale-output.ts';

const RANK = { unverified: 0, not_met: 1, met: 2 };
const TRIES = 3;

/** Adds what is ignored to a draft. It comes before the first run, so that nothing which a check makes is an input. */
export async function withIgnored(site: Site, draft: SealDraft, origin: string): Promise<Seal> {
  const { root, snapshots } = site;
  const ignored = await captureIgnored(snapshots.store, await snapshots.ignored());
  const fingerprints = await takeFingerprints(root, ignored.lent);
  const outputAge = await measureOutputAge(site, ignored, origin, await snapshots.take());
  const emptyFolders = await snapshots.emptyFolders();
  return { ...draft, origin, ignored, outputAge, emptyFolders, fingerprints: () => fingerprints };
}

/**
 * Runs each check in the copy, to learn its tests and to see that it behaves there as it did in `asLeft`.
 * Returns the finished seal, and the baseline of every check.
 */
export async function finishSeal(
  site: Site,
  unfinished: Seal,
  asLeft: ReadonlyMap<string, CheckResult>,
): Promise<{ seal: Seal; results: CheckResult[] }> {
  const seal = await allowingForChecks(site, unfinished);
  const footings: Record<string, Footing> = {};
  const results: CheckResult[] = [];
  await SealedCopy.use(site, seal, { left: seal.snapshot, lent: seal.ignored.lent }, async (copy) => {
    for (const check of sealedChecks(site.contract, seal)) {
      const { id } = check.criterion;
      site.watch({ type: 'check_started', criterion: id, sealed: true });
      const first = asLeft.get(id) ?? (await copy.run(check, seal.snapshot));
      if (check.holdout) await requireHoldoutReached(site, seal.snapshot, check, first);
      const inCopy = await runLike(first, () => copy.run(check, seal.snapshot), check);
      const footing = footingOf(check, inCopy, first);
      const expected = check.criterion.replaces
        ? await oldTests(site, seal, copy, check)
        : await withSources(site.snapshots.store, seal.snapshot, footing.expected);
      footings[id] = { ...footing, expected };
      const result = check.holdout ? withheld(first) : first;
      results.push(result);
      if (!asLeft.has(id)) site.watch({ type: 'check_finished', finding: result.finding });
    }
  });
  // `verify` gives no runs as left. It takes the installed dependencies as it finds them.
  const finished = asLeft.size > 0 ? await addOutsideFingerprints(site, seal) : seal;
  return { seal: { ...finished, footings }, results };
}

/** What the checks themselves wrote among the lent paths is no tampering, and a build folder is no input. */
export async function allowingForChecks(site: Site, seal: Seal): Promise<Seal> {
  const { lent, tampered, withheld: written } = await inspectBorrowed(site, seal);
  if (tampered.length + written.length === 0 && lent.length === seal.ignored.lent.length) return seal;
  const fingerprints = await takeFingerprints(site.root, lent);
  return { ...seal, ignored: { ...seal.ignored, lent }, fingerprints: () => fingerprints };
}

function footingOf(check: SealedCheck, inCopy: SealedResult, other: CheckResult): Footing {
  const { protection, holdout } = check;
  const expected = expectationOf(inCopy.report, other.report);
  const failed = expected?.tests.filter((test) => test.failed).map(labelOf) ?? [];
  return {
    protection,
    holdout,
    expected,
    traces: [...inCopy.traces.changed, ...inCopy.traces.created],
    overruled: overruledIn(check, inCopy),
    wasRed: !isMet(inCopy),
    redAtOrigin: [...failed, ...(expected?.unloadable ?? [])],
    greenAtOrigin: check.criterion['new-tests'] ? passedIn(inCopy.report).map(labelOf) : undefined,
  };
}

/** A copy in which a check does worse could never seal honest work. A flake gets a few tries. */
async function runLike(
  model: CheckResult,
  run: () => Promise<SealedResult>,
  check: SealedCheck,
): Promise<SealedResult> {
  for (let tries = 1; ; tries++) {
    const result = await run();
    const difference = worseThan(model, result, check);
    if (!difference) return result;
    if (tries < TRIES) continue;
    throw new Refusal(
      'unavailable',
      `${check.criterion.id} behaves differently in a copy of the project, so no work could be sealed: ${difference}\n${failingPart(result.output, 1500)}`,
      'Make it rest only on files in the repository, and not on a cache or an absolute path. ' +
        'If a test is flaky, name it under `flaky`.',
    );
  }
}

function worseThan(model: CheckResult, { finding, report }: CheckResult, { flaky }: SealedCheck): string | null {
  if (RANK[finding.verdict] < RANK[model.finding.verdict]) return `there, ${finding.summary}.`;
  const passed = passedIn(model.report).filter((test) => !isFlaky(test, flaky));
  const [labels, files] = [new Set(passed.map(labelOf)), new Set(passed.map(({ file }) => file))];
  const broken = [
    ...(report?.tests ?? [])
      .filter(({ outcome }) => outcome === 'failed')
      .map(labelOf)
      .filter((label) => labels.has(label)),
    ...(report?.unloadable ?? []).filter((file) => files.has(file) && !model.report?.unloadable.includes(file)),
  ];
  const failedHere = new Set(model.report?.tests.filter(({ outcome }) => outcome === 'failed').map(labelOf));
  const only = broken.filter((label) => !failedHere.has(label));
  if (only.length > 0) return `only there, ${listOf(only, 3)} fails.`;
  return passed.length > 0 && !report ? 'there, no test ran.' : null;
}

/** The tests that pass under the command which a criterion replaces. */
async function oldTests(site: Site, seal: Seal, copy: SealedCopy, check: SealedCheck): Promise<Footing['expected']> {
  const { id, replaces: run = '' } = check.criterion;
  const { tools } = await findProtection(run, await projectFiles(site, seal.origin));
  const old = { ...check, tools, criterion: { ...check.criterion, run } };
  const [first, second] = [await copy.run(old, seal.origin), await copy.run(old, seal.origin)];
  const expected = expectationOf(first.report, second.report);
  if (expected?.tests.some(({ failed }) => !failed)) return expected;
  if (seal.origin !== seal.snapshot) return null;
  throw new Refusal(
    'bad_input',
    `No test passes under the command that ${id} replaces, or none could be read from it: ${first.finding.summary}.`,
    'Make the old command work and report its tests (a known runner, TAP or JUnit XML), or leave `replaces` out.',
  );
}
