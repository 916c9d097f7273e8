import { completeRestore, type Restoration } from '../../workspace/restore.ts';
import type { History } from './history.ts';

/** Completes the newest entry of the journal, if that is an undo or a redo whose files were not all written. */
export async function completeInterruptedUndo({
  journal,
  snapshots,
}: History): Promise<(Restoration & { isRedo: boolean }) | null> {
  const [newest] = journal.since(journal.newestSeq - 1);
  const remainder = await completeRestore(snapshots, ({ from, to }) => newest?.from === from && newest.to === to);
  return remainder && { ...remainder, isRedo: newest?.kind === 'redo' };
}
