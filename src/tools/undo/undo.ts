import { Refusal } from '../../goal/refusal.ts';
import { count, listOf } from '../../goal/text.ts';
import { redactPatch } from '../../ledger/redaction.ts';
import { type FileChange, summarise } from '../../workspace/object-store.ts';
import { planRestoration, restore } from '../../workspace/restore.ts';
import type { ToolContext } from '../tool.ts';
import { withHistory } from './history.ts';
import { completeInterruptedUndo } from './interrupted.ts';
import type { Edit, Journal } from './journal.ts';

const MOST_LISTED = 50;

/** The last edit, all those of the task, or the last undo. */
export type Reach = 'edit' | 'task' | 'undo';

export interface Undone {
  /** What was taken back. */
  what: string;
  files: FileChange[];
  /** Left as they are, because someone else changed the same lines. */
  kept: string[];
}

export type UndoPreview = Undone & { patch: string };

/** Takes back the agent's changes, and keeps whatever anyone else has changed between and since. */
export function undo(
  context: ToolContext,
  reach: Reach,
  consent?: (preview: UndoPreview) => Promise<void>,
): Promise<Undone> {
  return withHistory(context, async (history) => {
    const { journal, snapshots } = history;
    const completed = await completeInterruptedUndo(history);
    // A retry completes what was asked for, and takes back no further edit.
    if (completed && completed.isRedo === (reach === 'undo')) {
      const what = `the rest of an interrupted ${completed.isRedo ? 'redo' : 'undo'}`;
      return { what, files: completed.changes.map(summarise), kept: completed.kept };
    }
    const task = taskOf(context, journal);
    const edits = journal.standing(task, reach === 'undo' ? 'undo' : 'edit', reach === 'task' ? -1 : 1);
    const [first] = edits;
    if (!first) {
      const next =
        'Edits are recorded by the built-in agent and by the hooks of `goalseal setup`, and kept for a week.';
      throw new Refusal('not_found', `This task has no ${reach === 'undo' ? 'undo' : 'edit'} to take back.`, next);
    }
    const restoration = await planRestoration(snapshots, first.from, (current) =>
      edits.map((edit, at) => ({ from: edit.to, to: edits[at + 1]?.from ?? current })),
    );
    const what = edits.length > 1 ? count(edits.length, 'edit') : first.label;
    const { from, to, changes, kept } = restoration;
    const undone = { what, files: changes.map(summarise), kept };
    await consent?.({ ...undone, patch: redactPatch(await snapshots.store.patch(from, to, 'patch'), context.env) });
    await restore(snapshots, restoration, () => {
      journal.append({ task, kind: reach === 'undo' ? 'redo' : 'undo', label: `the undo of ${what}`, from, to }, edits);
    });
    return undone;
  });
}

/** The task's newest edits that stand, oldest first. */
export function listEdits(context: ToolContext): Promise<Pick<Edit, 'label' | 'at'>[]> {
  return withHistory(context, async ({ journal }) =>
    journal.standing(taskOf(context, journal), 'edit', MOST_LISTED).map(({ label, at }) => ({ label, at })),
  );
}

export function canRedo(context: ToolContext): Promise<boolean> {
  return withHistory(context, async ({ journal }) => journal.standing(taskOf(context, journal), 'undo', 1).length > 0);
}

export function describeUndone({ what, files, kept }: Undone): string {
  const paths = (removed: boolean): string[] =>
    files.flatMap(({ path, change }) => ((change === 'removed') === removed ? path : []));
  const groups = { Restored: paths(false), Deleted: paths(true), 'Left, as someone changed them too': kept };
  const lines = Object.entries(groups).flatMap(([name, all]) => (all.length > 0 ? `${name}: ${listOf(all, 20)}` : []));
  return [`Took back: ${what}`, ...(lines.length > 0 ? lines : ['No file had to change.'])].join('\n');
}

function taskOf({ goal }: ToolContext, journal: Journal): string {
  return goal ?? journal.newestTask ?? '';
}
