import { owesReview, rubricsToJudge } from '../goal/machine/conclude.ts';
import type { Phase } from '../goal/state/cycle.ts';
import { isPhaseDue } from '../goal/views/bearings.ts';
import { act } from './phases/act.ts';
import { judge, review } from './phases/review.ts';
import type { Run } from './runner.ts';

// A goal that has none of these phases never loads them.
const BEFORE_ACT = {
  observe: async (run: Run): Promise<void> => (await import('./phases/observe.ts')).observe(run),
  orient: async (run: Run): Promise<void> => (await import('./phases/orient.ts')).orient(run),
  spec: async (run: Run): Promise<void> => (await import('./phases/spec.ts')).spec(run),
  decide: async (run: Run): Promise<void> => (await import('./phases/decide.ts')).decide(run),
  risk: async (run: Run): Promise<void> => (await import('./phases/risk.ts')).risk(run),
};

type BeforeAct = keyof typeof BEFORE_ACT;

/**
 * Moves a running goal on by one phase, and says which one it was. `wanted` is done even if the goal does not call for
 * it, once the phases before it are. Null stands for the work between phases.
 */
export async function step(run: Run, wanted?: Phase): Promise<Phase | null> {
  const { goal, runner } = run;
  const { state } = goal;
  if (state.terms.schedule && !state.occurrence.isOpen) return beginOccurrence(run);

  const due = (Object.keys(BEFORE_ACT) as BeforeAct[]).find((phase) => phase === wanted || isPhaseDue(state, phase));
  // A series looks for news first, since without any it has nothing else to do.
  const looksFirst = due === 'observe' && (wanted === due || (state.occurrence.isOpen && !state.cycle.unreviewed));
  if (!looksFirst) {
    if (state.stale) return review(run, runner.justTaken).then(() => null);
    if (owesReview(state) || wanted === 'review') return judge(run, rubricsToJudge(state)).then(() => 'review');
  }
  if (due) return BEFORE_ACT[due](run).then(() => due);
  return (await act(run)) ? 'act' : null;
}

async function beginOccurrence({ goal, runner }: Run): Promise<null> {
  const { nextDue } = await import('../goal/contract/schedule.ts');
  const { every = '', timezone } = goal.contract;
  const snapshot = await goal.snapshots.take();
  // The next lies after now, which makes one run of all that were missed.
  const next = nextDue(every, timezone, Date.now(), goal.state.occurrence.next);
  runner.record({ type: 'begin_occurrence', snapshot, next });
  return null;
}
