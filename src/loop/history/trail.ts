import { isSystemError, messageOf, Refusal } from '../../goal/refusal.ts';
import { CURSOR, markedGoalId, readGoalFile, writeIgnoreFile, writeInGoalFolder } from '../../workspace/goal-folder.ts';
import type { Goal } from '../goal.ts';
import { isInPlace } from '../proof/aftermath.ts';
import { writeReceipt } from '../proof/receipt.ts';
import { writeBinding } from '../session/binding.ts';
import { pagesOf, statePage } from './pages.ts';
import { storiesOf } from './story.ts';

/** Brings the Markdown views beside the goal file up to date. `isWhole` writes every one of them again. */
export function writeTrail(goal: Goal, isWhole = false): void {
  const { root, slug, chain, state } = goal;
  if (!isInPlace(goal)) return;
  // First, so that a view which cannot be written does not cost the receipt. `requireReceipt` reports a failure.
  ignoreWriteFailure(() => writeLocalReceipt(goal));
  ignoreWriteFailure(() => {
    writeBinding(goal);
    if (markedGoalId(root, slug) !== chain.entry.id) writeIgnoreFile(root, slug, chain.entry.id);
    writeInGoalFolder(root, slug, 'goal-state.md', statePage(state));
    writeStories(goal, isWhole);
  });
}

/** Throws with the cause if the goal is done and its receipt cannot be written. */
export function requireReceipt(goal: Goal): void {
  try {
    if (isInPlace(goal)) writeLocalReceipt(goal);
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    throw new Refusal(
      'unavailable',
      `${goal.slug} is done, but its receipt could not be written: ${messageOf(error)}`,
      `Make goals/${goal.slug}/receipt.json and receipt.md writable, then run \`goalseal run ${goal.slug}\` to write them.`,
    );
  }
}

/** The receipt of work on a branch comes with that branch. */
function writeLocalReceipt(goal: Goal): void {
  const { project, branch } = goal.chain.entry;
  if (project || !branch) writeReceipt(goal);
}

function ignoreWriteFailure(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isUnwritable(error)) throw error;
  }
}

/** An agent's `git clean` takes a goal file that was never committed, and amending and `verify` both need it. */
export async function restoreGoalFile(goal: Goal): Promise<void> {
  const { root, slug, chain, state } = goal;
  if (state.session || chain.entry.project || !isInPlace(goal)) return;
  try {
    if (readGoalFile(root, slug)) return;
    const { default: yaml } = await import('yaml');
    writeInGoalFolder(root, slug, 'goal.yaml', yaml.stringify(goal.contract, { lineWidth: 0 }));
  } catch (error) {
    if (!isUnwritable(error)) throw error;
  }
}

/** These files only repeat the ledger, so a folder that cannot take them must not keep a goal from stopping. */
function isUnwritable(error: unknown): boolean {
  return error instanceof Refusal || isSystemError(error);
}

/** Only the iterations that have changed since the last time, so the cost does not grow with history. */
function writeStories(goal: Goal, isWhole: boolean): void {
  const { root, slug, chain } = goal;
  const [id, seq] = String(readGoalFile(root, slug, CURSOR) ?? '').split(' ');
  const written = id === chain.entry.id && !isWhole ? Number(seq) : 0;
  const head = chain.head().seq;
  const newer = new Set<string>();
  for (const story of storiesOf(goal, written)) {
    if (story.lastSeq <= written) break;
    for (const [name, content] of Object.entries(pagesOf(story))) {
      if (!newer.has(name)) writeInGoalFolder(root, slug, name, content);
      newer.add(name);
    }
  }
  // A quiet occurrence has no page, and must not be read again by each that follows.
  if (newer.size > 0 || (goal.state.terms.schedule && head > written))
    writeInGoalFolder(root, slug, CURSOR, `${chain.entry.id} ${head}`);
}
