import type { CheckNews } from '../checks/site.ts';
import type { PhaseOutcome } from '../goal/machine/events.ts';
import type { Spend } from '../goal/state/budget.ts';
import type { Plan } from '../goal/state/course.ts';
import type { Reasoning } from '../goal/state/cycle.ts';
import type { Documents } from '../goal/state/documents.ts';
import type { GoalState } from '../goal/state/state.ts';
import type { TurnIntent, TurnResult } from '../goal/state/turn.ts';

/** News for whoever is watching. Nothing depends on it: the ledger is the record. */
export type Happening =
  | { type: 'run_started'; state: GoalState }
  | CheckNews
  | { type: 'turn_started'; state: GoalState }
  | { type: 'activity'; text: string }
  | { type: 'spend'; spend: Spend }
  | { type: 'turn_finished'; state: GoalState; intent: TurnIntent; result: TurnResult }
  | { type: 'answer_refused'; phase: Reasoning; problems: string[] }
  | {
      type: 'phase_finished';
      state: GoalState;
      outcome: Omit<PhaseOutcome, 'document'>;
      document: Documents[Reasoning];
      plan?: Plan;
    }
  | { type: 'protected_files_restored'; summary: string }
  | { type: 'notice_failed'; problem: string }
  | { type: 'sleeping'; state: GoalState };

export type Watcher = (happening: Happening) => void;
