import { editsOf, undoEdits } from '../../operations/tools/undo.ts';
import { describeUndone } from '../../tools/undo/undo.ts';
import { project } from '../caller.ts';
import { result } from '../terminal/output.ts';

export async function undoCommand({
  task,
  redo,
  list,
}: Partial<Record<'task' | 'redo' | 'list', true>>): Promise<void> {
  if (!list) return result(await undoEdits(project(), redo ? 'undo' : task ? 'task' : 'edit'), describeUndone);
  result(
    await editsOf(project()),
    (edits) => edits.map(({ at, label }) => `${new Date(at).toISOString()}  ${label}`).join('\n') || 'No edits.',
  );
}
