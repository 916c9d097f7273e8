import { Refusal } from '../../goal/refusal.ts';
import type { Goal } from '../../loop/goal.ts';
import { pastIteration } from '../../loop/history/story.ts';

/** The files before and after an iteration's turn, and the events that began and ended it. */
export function turnOf(goal: Goal, iteration: number): { from: string; to: string; startSeq: number; seq: number } {
  const { chain, slug, state } = goal;
  const until = pastIteration(goal, iteration);
  const isOwn = (event: { iteration: number }): boolean => event.iteration === iteration;
  const finished = chain.latest('turn_finished', (event) => event.charged && isOwn(event), until);
  const intended = finished && chain.latest('turn_intended', ({ intent }) => intent.id === finished.id, until);
  if (intended && finished)
    return { from: intended.intent.snapshot, to: finished.result.snapshot, startSeq: intended.seq, seq: finished.seq };

  const begun = chain.latest('session_turn_begun', isOwn, until);
  const worked = begun && chain.latest('session_worked', isOwn, until);
  if (begun)
    return { from: begun.snapshot, to: (worked ?? begun).snapshot, startSeq: begun.seq, seq: (worked ?? begun).seq };
  const { iterations } = state.usage;
  const next = iterations > 0 ? `Choose from 1 to ${iterations}.` : 'It has not had one yet.';
  throw new Refusal('bad_input', `${slug} has no iteration ${iteration}.`, next);
}
