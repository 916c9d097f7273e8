import { resolve } from 'node:path';
import type { Binding } from '../../../goal/session/binding.ts';
import {
  createFinishRecord,
  createStartRecord,
  getToolEffect,
  isBackgroundCall,
} from '../../../loop/attribution/tool-calls.ts';
import { TurnLog } from '../../../loop/attribution/turn-log.ts';
import { keyOf, type Seat, type ToolCall } from '../visit.ts';

/** Notes that a call is about to run, so that what changes meanwhile is not taken for the user's work. */
export async function logCallStart({ home, visit }: Seat, { goal, root }: Binding, call: ToolCall): Promise<void> {
  const { command, folder = '.' } = call;
  const effect =
    command === undefined
      ? getToolEffect(root, visit.cwd, call.tool, call)
      : (await import('../screen/screen-shell.ts')).getCommandEffect(root, resolve(visit.cwd, folder), command);
  const isBackground = effect.isBackground || isBackgroundCall(call.tool, call.input);
  new TurnLog(home, goal).append(createStartRecord(root, keyOf(call), Date.now(), { ...effect, isBackground }));
}

export function logCallFinish({ home, visit }: Seat, { goal, root }: Binding, call: ToolCall): void {
  const { paths } = getToolEffect(root, visit.cwd, call.tool, call);
  new TurnLog(home, goal).append(createFinishRecord(root, keyOf(call), Date.now(), paths));
}
