import { type Standing, standing } from '../../goal/state/standing.ts';
import { type GoalState, initialState } from '../../goal/state/state.ts';
import { oneLine } from '../../goal/text.ts';
import { viewOf } from '../../goal/views/view.ts';
import type { Report } from './protocol.ts';

export function reportOf(state: GoalState, head: string, checkpoint: string, refused: string | null = null): Report {
  const { status, reason, detail, until } = state.standing;
  const { iteration, criteria, usage, cost } = viewOf(state);
  const { atLeast: _, ...amounts } = usage;
  return {
    status,
    reason,
    detail: oneLine(detail, 600),
    until,
    iteration,
    criteria: criteria.map(({ id, verdict }) => ({ id, verdict })),
    usage: amounts,
    cost,
    head,
    checkpoint,
    refused,
  };
}

/** `report` with `changes`, for a goal that may have no report yet. */
export function updateReport(report: Report | null | undefined, changes: Partial<Report>): Report {
  return { ...(report ?? unbegun(standing('ready'))), ...changes };
}

/** Of a goal that has no ledger, because none of its commands has run. */
export function unbegun(standing: Standing, refused: string | null = null): Report {
  return { ...reportOf({ ...initialState(''), standing }, '', '', refused), cost: 'nothing' };
}
