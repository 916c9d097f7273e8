import { defineSignal } from '@temporalio/workflow';
import type { Pulse, Report, Signed } from '../../src/operations/fleet/protocol.ts';

export const WORKFLOW = 'goalsealGoal';

export const answerSignal = defineSignal<[Signed]>('answer');
export const stopSignal = defineSignal<[string]>('stop');

/** All that a workflow knows, which is also what it hands on when its history gets long. */
export interface Docket {
  order: Signed;
  patienceMs: number;
  last: Pulse | null;
  answers: Signed[];
  stop: string | null;
}

/** Kept with the workflow, so that it can be read while no worker is up. */
export interface Memo {
  order: Signed;
  report?: Report | null;
  isIdle?: boolean;
  problem?: string | null;
}
