import type { Binding } from '../../../goal/session/binding.ts';
import type { Seat, ToolCall } from '../visit.ts';
import { Bounds, isWithin } from './bounds.ts';
import { OFF_LIMITS, type Screening } from './screening.ts';

/** What there is to say against a tool call. It looks only at the call, and changes nothing. */
export async function screen(seat: Seat, binding: Binding, call: ToolCall): Promise<Screening> {
  if (call.completesNativeGoal) {
    return { refusal: `The goal ${binding.slug} is not met yet. Only goalseal's own update_goal can complete it.` };
  }
  const bounds = new Bounds(seat, binding);
  if (call.command !== undefined) return (await import('./screen-shell.ts')).screenShell(seat, binding, bounds, call);
  const written = (call.writes ?? []).flatMap((path) => bounds.pathsOf(path, seat.visit.cwd));
  const read = call.target ? bounds.pathsOf(call.target, seat.visit.cwd) : [];
  if (written.some((path) => bounds.isGuarded(path, true)) || read.some((path) => bounds.isState(path)))
    return OFF_LIMITS;
  return { changesFiles: written.some((path) => isWithin(binding.root, path)) };
}
