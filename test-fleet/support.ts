import { onTestFailed, onTestFinished } from 'vitest';
import type { Files } from '../test/support/scratch.ts';
import { Fleet } from './fleet.ts';

/** Begins each scripted turn: it leaves a line for every call, and sets `$turn`. */
export const COUNT = 'echo call >> "$OUT/$GOALSEAL_GOAL"; turn=$(($(wc -l < "$OUT/$GOALSEAL_GOAL")))';
export const MEET = 'touch "$GOALSEAL_GOAL.txt"';

export function fleetOf(goals: Record<string, object>, files: Files = {}) {
  const fleet = new Fleet();
  onTestFailed(() => console.error(fleet.log));
  onTestFinished(() => fleet.close());
  return fleet.open(goals, files);
}

/** A goal whose only way forward is an outward command. */
export function paying(command: string) {
  return {
    criteria: [{ id: 'paid', run: 'test -s "$OUT/payments"' }],
    actions: [{ id: 'pay', run: command, gives: ['paid'], outward: true, rollback: 'Ask for it back.' }],
  };
}
