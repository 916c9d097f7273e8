import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import { parseDuration } from '../../goal/units.ts';
import { type Solution, solve, type Task } from '../../planner/solve.ts';

export interface SolveLimits {
  time?: string;
  memory?: string;
}

/** `task` has passed `taskSchema`. */
export function solveTask(task: Task, { time = '60s', memory = '1GB' }: SolveLimits = {}): Solution {
  const ms = parseDuration(time);
  if (ms === null) {
    throw new Refusal('bad_input', `"${oneLine(time, 60)}" is not a length of time.`, 'Give one such as 500ms or 2m.');
  }
  return solve(task, { ms, bytes: bytesIn(memory), now: (): number => Number(process.hrtime.bigint()) / 1e6 });
}

function bytesIn(size: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([kmg])(?:i?b)?$/.exec(size.trim().toLowerCase()) ?? [];
  if (Number(amount) > 0) return Number(amount) * 1024 ** ('kmg'.indexOf(unit) + 1);
  throw new Refusal(
    'bad_input',
    `"${oneLine(size, 60)}" is not an amount of memory.`,
    'Give one such as 500MB or 2GB.',
  );
}
