import * as z from 'zod/mini';
import { defineTool, type ToolContext } from '../tool.ts';
import type { Reach } from './undo.ts';

async function takeBack(context: ToolContext, reach: Reach): Promise<string> {
  const { describeUndone, undo } = await import('./undo.ts');
  return describeUndone(await undo(context, reach));
}

export const undoTool = defineTool({
  name: 'undo',
  description: "Take back your last edit or command's file changes. Repeat to go further. A person's changes stay.",
  input: z.object({}),
  run: (_, context) => takeBack(context, 'edit'),
});

export const rewindTaskTool = defineTool({
  name: 'rewind_task',
  description: 'Like undo, for all your file changes in this task.',
  input: z.object({}),
  run: (_, context) => takeBack(context, 'task'),
});
