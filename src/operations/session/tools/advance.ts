import { wrongStatus } from '../../../goal/machine/authority.ts';
import { tagged } from '../../../goal/markup.ts';
import { Refusal } from '../../../goal/refusal.ts';
import { isPursued } from '../../../goal/session/decide.ts';
import { holderOf } from '../../../goal/session/session.ts';
import { isDue, isFinal, nameOf, standing } from '../../../goal/state/standing.ts';
import type { GoalState } from '../../../goal/state/state.ts';
import { viewOf } from '../../../goal/views/view.ts';
import { contextOf } from '../../../loop/consulting/context.ts';
import type { Goal } from '../../../loop/goal.ts';
import type { HostedGoal } from '../../../loop/session/hosted.ts';
import { judge } from '../../../loop/session/judge.ts';
import { phaseBriefing } from '../../../loop/session/phase-briefing.ts';
import { tell } from '../../../loop/session/telling.ts';
import { storeIfLong } from '../../../tools/results/store.ts';
import { openGoal } from '../../open-goal.ts';
import { requirePredecessors } from '../../parallel/after.ts';
import type { Project } from '../../project.ts';
import { type Submission, submit } from '../../running/submit.ts';
import { agentAt, bind, freeFiles, hostedAt, projectAt } from '../seat.ts';
import type { Seat } from '../visit.ts';
import type { Advance } from './goal-inputs.ts';

interface Work {
  seat: Seat;
  project: Project;
  goal: Goal;
  /** Null unless this conversation holds the goal. */
  hosted: HostedGoal | null;
}

/** One phase of a signed goal, with the host's model as its provider. goalseal starts no agent for it. */
export async function advanceGoal(seat: Seat, { phase, goal: named, document }: Advance): Promise<string> {
  const work = await workOn(seat, named);
  const { goal, hosted } = work;
  if (hosted?.files.turn) await hosted.book({ judged: phase === 'review' && !document });
  if (!isOpen(goal.state)) return newsOf(goal.state);
  if (phase === 'act') return act(work);
  if (phase === 'review' && goal.state.terms.criteria.some(({ by }) => by === 'model'))
    throw forTheRunner(goal, 'Whoever did the work cannot judge its rubric', 'review');

  if (phase === 'review' && hosted && !document) await judge(hosted);
  else if (document || phase === 'observe' || phase === 'review') await lend(work, { phase, document });
  if (document) return `Recorded ${phase}. ${newsOf(goal.state)}`;
  return isOpen(goal.state) ? phaseBriefing(goal, phase) : newsOf(goal.state);
}

async function workOn(seat: Seat, named: string | undefined): Promise<Work> {
  const held = await hostedAt(seat);
  const hosted = held && !isFinal(held.state.standing) && (named ?? held.goal.slug) === held.goal.slug ? held : null;
  const project = projectAt(seat, undefined, hosted?.goal.root);
  const slug = hosted?.goal.slug ?? project.pick(named);
  const state = project.stateOf(slug);
  if (!state.signature)
    throw new Refusal(
      'wrong_status',
      `${slug} is not signed, so it has no phases.`,
      `The user can run \`goalseal sign ${slug}\`.`,
    );
  if (!hosted && holderOf(state) && !isFinal(state.standing))
    throw new Refusal(
      'busy',
      `Another conversation holds ${slug}.`,
      `The user can type \`/goalseal:goal resume ${slug}\`.`,
    );
  const goal = hosted?.goal ?? (await openGoal(project, slug));
  if (!isOpen(goal.state)) throw wrongStatus(goal.state, 'it cannot be advanced');
  requirePredecessors(project, goal);
  return { seat, project, goal, hosted };
}

/** A declared command passes the gate and is run. An agent's turn is given to this conversation, whose hooks then hold it. */
async function act(work: Work): Promise<string> {
  const { seat, goal } = work;
  const { contract, state } = goal;
  if (contract.actions?.length && state.cycle.choice === null)
    throw new Refusal(
      'wrong_status',
      `${goal.slug} declares actions, and none has been chosen.`,
      'Submit decide first.',
    );
  const action = contract.actions?.find(({ id }) => id === state.cycle.choice);
  if (action?.run !== undefined) return lend(work, { phase: 'act' }).then(() => newsOf(goal.state));
  if (action || state.terms.isAlwaysGated || contract.spec || contract.every)
    throw forTheRunner(goal, "This step is one that only goalseal's own agent may take", 'act');

  const { orientation, decision } = contextOf(goal, { isInFull: true });
  const hosted = work.hosted ?? bind(seat, await freeFiles(seat), goal, agentAt(seat));
  await hosted.beginTurn();
  if (!hosted.isPursued) return newsOf(goal.state);
  const chosen = Object.entries({ orientation, decision }).flatMap(([name, text]) => (text ? tagged(name, text) : []));
  return storeIfLong(seat, [tell(hosted, 'attach'), ...chosen, 'Do that step now. Then call review.'].join('\n\n'));
}

/** Lets a runner have the goal for one phase. A conversation that holds it goes on holding it. */
async function lend({ project, goal, hosted }: Work, submission: Submission): Promise<void> {
  goal.chain.audit();
  hosted?.suspend(standing('ready'));
  try {
    await submit(project, { ...submission, slug: goal.slug, isLent: true });
  } finally {
    hosted?.restartClock();
  }
}

function isOpen(state: GoalState): boolean {
  return isPursued(state, Date.now()) || isDue(state.standing, Date.now());
}

function forTheRunner({ slug }: Goal, why: string, command: string): Refusal {
  return new Refusal('person_only', `${why}.`, `The user can run \`goalseal ${command} ${slug}\` in a terminal.`);
}

function newsOf(state: GoalState): string {
  const { detail, next } = viewOf(state);
  const words = `${state.slug} is ${nameOf(state.standing)}.`;
  return isOpen(state) ? words : [words, detail, next, 'Tell the user, and end your turn.'].filter(Boolean).join(' ');
}
