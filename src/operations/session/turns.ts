import { fill } from '../../goal/markup.ts';
import { isCutShort, lineOf } from '../../goal/session/binding.ts';
import { isLeftToRunner } from '../../goal/session/decide.ts';
import { endsInQuestion } from '../../goal/session/question.ts';
import { halted, isFinal, standing } from '../../goal/state/standing.ts';
import { describeExcludedChangesWithRemedy, summarizeExcludedChanges } from '../../goal/views/excluded-changes.ts';
import { viewOf } from '../../goal/views/view.ts';
import { writeTrail } from '../../loop/history/trail.ts';
import { listExcludedChanges } from '../../loop/proof/excluded-changes.ts';
import { describeMissingReceipt } from '../../loop/proof/missing-receipt.ts';
import { heedStops } from '../../loop/runner.ts';
import type { HostedGoal } from '../../loop/session/hosted.ts';
import { judge } from '../../loop/session/judge.ts';
import { tell } from '../../loop/session/telling.ts';
import wrapUp from '../../loop/session/wrap-up.md';
import { hostedAt, hostedOrOffered } from './seat.ts';
import type { Moment, Reply, Seat } from './visit.ts';

const INTERRUPTED = halted('interrupted', 'Its user interrupted the agent.');
const MOST_DENIALS = 10;

/** For a person: where the goal stands, and what moves it on. */
export function newsOf({ binding, state, goal }: HostedGoal): string {
  const { criteria, detail, next } = viewOf(state);
  const strengths = [...new Set(criteria.flatMap(({ strength }) => strength ?? []))].join(' and ');
  const ending = binding.status === 'done' ? `The evidence is ${strengths}.` : next;
  const excluded = summarizeExcludedChanges(listExcludedChanges(goal.chain));
  const losses = excluded && describeExcludedChangesWithRemedy(excluded, goal.slug);
  return [lineOf(binding), detail, ending, losses, describeMissingReceipt(goal.root, state)].filter(Boolean).join('\n');
}

/** A conversation has been resumed or compacted, or else `isNew`. */
export async function attach(seat: Seat, isNew = false): Promise<Reply> {
  const hosted = await (isNew ? hostedOrOffered : hostedAt)(seat);
  if (!hosted || isFinal(hosted.state.standing)) return {};
  hosted.files.remove('forgotten');
  return { context: tell(hosted, 'attach') };
}

export async function prompted(seat: Seat, moment: Extract<Moment, { type: 'prompt' }>): Promise<Reply> {
  const hosted = await hostedAt(seat);
  if (!hosted) return {};
  const wasPursued = hosted.isPursued;
  if (await hosted.settleOpenTurn()) hosted.suspend(INTERRUPTED);
  await hosted.beginTurn();
  if (!hosted.isPursued) return wasPursued ? { message: newsOf(hosted) } : {};
  if (!(moment.hasForgotten || hosted.files.read('forgotten') || hosted.state.note)) return {};
  if (!moment.isDeaf) return attach(seat);
  hosted.files.write('forgotten', true);
  return {};
}

/** Whether a tool may run: not after a stop, and not past the budget. */
export async function gate(seat: Seat): Promise<Reply> {
  const hosted = await hostedAt(seat);
  if (!hosted) return {};
  const { goal, files } = hosted;
  if (goal.killSwitch !== 'clear') {
    heedStops(goal, undefined);
    writeTrail(goal);
    return stopped(
      'goals/STOP exists. No tool runs in this conversation until a person removes it or clears the goal.',
    );
  }
  if (!files.turn) {
    await hosted.beginTurn();
    return {};
  }
  const { reason, detail } = hosted.state.standing;
  if (isCutShort({ reason }) && reason !== 'budget') return stopped(detail);
  if (reason !== 'budget' && !hosted.isPursued) return {};
  // The halt itself waits for the end of the turn, so that work which meets the goal still counts.
  const denials = files.read('wrapped-up') ?? 0;
  files.write('wrapped-up', denials + 1);
  if (denials === 0) return { deny: wrapUpOf(hosted) };
  // Calls that were made together with the first had no way to heed it. An agent that goes on and on is cut off.
  const isDeaf = denials >= MOST_DENIALS;
  if (isDeaf) await hosted.book().then(() => judge(hosted));
  return stopped(`The budget of ${goal.slug} is spent.`, isDeaf);
}

function stopped(detail: string, halt = true): Reply {
  return { deny: `[goalseal] ${detail} End your turn now.`, halt };
}

function wrapUpOf({ goal }: HostedGoal): string {
  return fill(wrapUp, { slug: goal.slug }).trim();
}

/** The agent means to end its turn. */
export async function stopping(seat: Seat, { ending, said }: Extract<Moment, { type: 'stop' }>): Promise<Reply> {
  const hosted = await hostedAt(seat);
  if (!hosted) return {};
  const { files, goal } = hosted;
  if (!files.turn) await hosted.beginTurn();
  if (!files.turn) return {};

  const asks = said === undefined ? files.read('asked') : endsInQuestion(said);
  // What runs in the background may be a server that never ends, so only a turn with no work in it counts as a wait.
  const waits = ending === 'awaited' && files.lastResultAt < files.turn.since;
  const givesUp = (ending === 'finished' || ending === 'awaited') && !asks && !waits;
  heedStops(goal, undefined);
  await hosted.book({ judged: givesUp && ending === 'finished' && hosted.isPursued });
  if (ending === 'interrupted') hosted.suspend(INTERRUPTED);
  else if (!waits && hosted.isPursued) await judge(hosted);

  if (hosted.isPursued && isLeftToRunner(hosted.state)) {
    hosted.closeTurn();
    hosted.suspend(standing('ready', 'What is left needs a judge or a declared action, which only a run has.'));
    return { message: newsOf(hosted) };
  }
  if (givesUp) {
    await hosted.beginTurn(hosted.state.snapshot);
    if (hosted.isPursued) return { continue: tell(hosted, 'continue') };
    if (hosted.state.standing.reason === 'budget' && !files.read('wrapped-up')) {
      files.write('wrapped-up', 1);
      return { continue: wrapUpOf(hosted) };
    }
  }
  hosted.closeTurn();
  if (!hosted.isPursued) return { message: newsOf(hosted) };
  hosted.suspend(standing('ready'));
  return {};
}
