import type { Action } from '../../goal/contract/actions.ts';
import { factsGivenBy } from '../../goal/contract/facts.ts';
import { AGENT_STEP, type Step } from '../../goal/state/course.ts';
import { digestOf } from '../../ledger/digest.ts';
import type { Goal } from '../goal.ts';

export function reachOf({ outward, undo }: Action): Step['reach'] {
  return outward ? (undo ? 'outward' : 'irreversible') : 'local';
}

/** Names what an action does, whatever a goal calls it. */
export function workOf({ run, task }: Action): string {
  return digestOf(run ?? task ?? '');
}

/** An action, or else a turn of the agent, on the files of `snapshot`. */
export function stepOf({ contract, signature }: Goal, action: Action | undefined, snapshot: string): Step {
  const id = action?.id ?? AGENT_STEP;
  return {
    action: id,
    by: action?.run === undefined ? 'agent' : 'command',
    reach: action ? reachOf(action) : 'local',
    needs: action?.needs ?? [],
    gives: action ? factsGivenBy(action, contract) : [],
    removes: action?.removes ?? [],
    snapshot,
    digest: digestOf(JSON.stringify([signature.contract, signature.snapshot, id, snapshot])),
  };
}
