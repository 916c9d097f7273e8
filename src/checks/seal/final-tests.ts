import { count, listOf, oneLine } from '../../goal/text.ts';
import type { Entry } from '../../workspace/object-store.ts';
import { readStoredBlobs } from '../../workspace/repository.ts';
import { amended, type CheckResult } from '../run-check.ts';
import { firstFew } from '../test-names.ts';
import { type ChangedFile, findMissingTests } from './missing-tests.ts';
import type { Pass, Sealed } from './pass.ts';
import type { SealedCheck } from './seal.ts';

/**
 * The signed tests passed in the sealed copy, but the user keeps the final files. Returns a result that asks for
 * approval if those no longer run a signed test, and null otherwise.
 */
export async function checkFinalTests(pass: Pass, check: SealedCheck, sealed: Sealed): Promise<CheckResult | null> {
  const { store } = pass.site.snapshots;
  const differences = await store.changes(sealed.tree, pass.left);
  const accepted = differences.filter(({ path, before }) => before && pass.seal.isAccepted?.(path));
  const changes = differences.filter((change) => !accepted.includes(change));
  if (changes.length === 0 || (accepted.length > 0 && changes.every(({ before }) => !before))) return null;

  const finalReport = (await pass.getResultAsLeft(check, pass.copy))?.report ?? null;
  // Under `new-tests` the sealed tree has the added files too, and a signed test may have moved into one.
  const compared = new Set(differences.map(({ path }) => path));
  const reportedFiles = new Set(finalReport?.tests.map(({ file }) => file));
  const others = (await store.changes(pass.seal.snapshot, pass.left)).filter(
    ({ path }) => !compared.has(path) && (check.isTest(path) || reportedFiles.has(path)) && !path.endsWith('.rs'),
  );
  const destinations = others.filter(({ before }) => !before);
  const all = [...changes, ...destinations];
  const entries = all.flatMap(({ before, after }) => [before, after]).filter((entry) => entry !== null);
  const contents = await readStoredBlobs(
    store,
    entries.map(({ object }) => object),
  );
  const texts = new Map(entries.map(({ object }, index) => [object, contents[index]?.toString() ?? '']));
  const getText = (entry: Entry | null): string | null => entry && (texts.get(entry.object) ?? '');
  const files = all.map(({ path, before, after }) => ({
    path,
    signedText: getText(before),
    finalText: getText(after),
  }));

  const holdsTests = ({ path }: ChangedFile): boolean =>
    check.isTest(path) || reportedFiles.has(path) || path.endsWith('.rs');
  const exempt = new Set([...destinations, ...accepted].map(({ path }) => path));
  // The sealed tree repeats a Rust doc test that has left its file, although it may only have moved.
  const keepsDocTests = countDocTests(finalReport?.tests) >= countDocTests(check.expected?.tests);
  const isRepeated = (name: string): boolean => keepsDocTests && /^doc > .*signed_\d+$/.test(name);
  const signedReport = sealed.result.report && {
    ...sealed.result.report,
    tests: sealed.result.report.tests.filter(({ file, name }) => !exempt.has(file) && !isRepeated(name)),
  };
  const missing = findMissingTests({
    signedReport,
    finalReport,
    testFiles: files.filter(holdsTests),
    configFiles: files.filter((file) => !holdsTests(file)),
  });
  if (missing.length === 0) return null;

  const changedPaths = changes.toSorted((a, b) => Number(!a.before) - Number(!b.before)).map(({ path }) => path);
  const summary = `the signed tests pass, but the final files delete, skip or empty ${count(missing.length, 'signed test')}: ${listOf(missing, 3)}`;
  const finding = { verdict: 'not_met', summary: oneLine(summary, 900), masked: firstFew(changedPaths) } as const;
  return { ...amended(sealed.result, { ...finding, needsApproval: true }), absent: missing };
}

function countDocTests(tests: readonly { name: string; outcome?: string }[] = []): number {
  return tests.filter(({ name, outcome }) => name.startsWith('doc > ') && outcome !== 'skipped').length;
}
