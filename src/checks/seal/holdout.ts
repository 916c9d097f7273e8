import { Refusal } from '../../goal/refusal.ts';
import { type CheckResult, isMet } from '../run-check.ts';
import type { Site } from '../site.ts';
import { labelOf } from '../test-names.ts';
import { filesHolding } from './draft.ts';
import type { SealedCheck } from './seal.ts';

const FOLDER = 'holdout';

/** A runner that never looks in holdout/ passes on the visible tests alone, and would vouch for a hard-coded answer. */
export async function requireHoldoutReached(
  site: Site,
  snapshot: string,
  check: SealedCheck,
  baseline: CheckResult,
): Promise<void> {
  const { report } = baseline;
  if (!report || report.tests.some(({ file }) => !file)) return;
  const heard = [...report.tests.map(labelOf), ...report.unloadable];
  if (heard.some((label) => label.includes(FOLDER))) return;
  // Held-out data is read by tests that lie elsewhere, and a run that broke off early has shown nothing.
  if (heard.length > 0 ? await namesFolder(site, snapshot, check) : !isMet(baseline)) return;
  const { id, run } = check.criterion;
  throw new Refusal(
    'bad_input',
    `${id} ran no test in ${FOLDER}/, where its held-out files are laid down, so \`${run}\` would prove nothing more.`,
    `Give it a command that names them, such as \`node --test ${FOLDER}/\` or \`pytest ${FOLDER}\`, and name the files as that runner expects.`,
  );
}

async function namesFolder(
  { snapshots }: Site,
  snapshot: string,
  { criterion, roleOf }: SealedCheck,
): Promise<boolean> {
  if (criterion.run.includes(FOLDER)) return true;
  return (await filesHolding(snapshots.store, snapshot, [FOLDER])).some((path) => roleOf(path) !== null);
}
