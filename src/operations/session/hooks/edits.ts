import { resolve } from 'node:path';
import type { Binding } from '../../../goal/session/binding.ts';
import { digestOf } from '../../../ledger/digest.ts';
import type { ToolContext } from '../../../tools/tool.ts';
import { afterEdit, beforeEdit } from '../../../tools/undo/record.ts';
import { keyOf, type Seat, type ToolCall } from '../visit.ts';

function contextOf({ home, env }: Seat, { root, goal }: Binding): ToolContext {
  return { root, home, env, goal };
}

function idOf({ visit }: Seat, call: ToolCall): string {
  return digestOf(`${visit.id} ${keyOf(call)}`);
}

/** A snapshot on either side of an edit is what `undo` takes it back by. */
export function before(seat: Seat, binding: Binding, call: ToolCall): Promise<void> {
  return beforeEdit(contextOf(seat, binding), idOf(seat, call));
}

/** The paths that the call changed. */
export function after(seat: Seat, binding: Binding, call: ToolCall): Promise<string[]> {
  const label = call.command ?? `${call.tool} ${call.writes?.join(', ')}`;
  const paths = call.writes?.map((path) => resolve(seat.visit.cwd, path));
  return afterEdit(contextOf(seat, binding), { id: idOf(seat, call), label, paths });
}
