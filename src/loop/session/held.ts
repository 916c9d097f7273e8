import type { Step } from '../../goal/state/course.ts';
import { getText } from '../../ledger/blobs.ts';
import { digestOf } from '../../ledger/digest.ts';
import type { Goal } from '../goal.ts';

export function heldDigest(key: string, snapshot: string): string {
  return digestOf(`${key} ${snapshot}`);
}

/** The command that waits for approval, and its step on the files of `snapshot`. */
export function heldOn({ state, database }: Goal, request: Step, snapshot: string): { step: Step; command: string } {
  const { key = '', command = '' } = state.session?.held ?? {};
  return { step: { ...request, snapshot, digest: heldDigest(key, snapshot) }, command: getText(database, command) };
}
