import { setTimeout as sleep } from 'node:timers/promises';
import { findProcess } from '../../src/process/process-table.ts';
import type { Scratch } from './scratch.ts';

/** Resolves with the condition's first truthy value. */
export async function until<Value>(condition: () => Value) {
  for (const deadline = Date.now() + 40_000; Date.now() < deadline; await sleep(20)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${condition}`);
}

/** A scripted turn that lasts until `release` is called. */
export const HOLD = 'touch ../held; while [ ! -f ../released ]; do sleep 0.05; done';

export function release(scratch: Scratch) {
  scratch.write({ '../released': '' });
}

/** A scripted turn that never ends. It and its child ignore signals, and an orphan has lost its link to it. */
export const STUBBORN = `trap '' TERM INT HUP
  (sleep 600 & echo $! >> ../pids)
  env -i "$(command -v sleep)" 600 & echo $! >> ../pids
  echo $$ >> ../pids; touch ../held; wait`;

/** The processes of a stubborn turn that are still alive. */
export function survivors(scratch: Scratch) {
  return scratch.read('../pids').trim().split('\n').map(Number).filter(findProcess);
}

/** Starts a run, and returns once its agent has reached `HOLD` or `STUBBORN`. */
export async function runUntilHeld(scratch: Scratch, ...turns: string[]) {
  const { child, ended } = scratch.launch(['run', 'goal', '--json', '--agent-cmd', scratch.agent(...turns)]);
  await until(() => scratch.has('../held'));
  return { child, ended, ending: async () => ({ ...JSON.parse((await ended).stdout), code: (await ended).code }) };
}
