import { Refusal } from '../../../goal/refusal.ts';
import { type Control, controlOf } from '../../../goal/session/control.ts';
import { isFinal } from '../../../goal/state/standing.ts';
import { oneLine } from '../../../goal/text.ts';
import { viewOf } from '../../../goal/views/view.ts';
import { writeTrail } from '../../../loop/history/trail.ts';
import type { HostedGoal } from '../../../loop/session/hosted.ts';
import { tell } from '../../../loop/session/telling.ts';
import { openForPerson } from '../../open-goal.ts';
import { reject } from '../../steering/answer.ts';
import { assent, useTheTerminal } from '../consent.ts';
import { createSessionGoal } from '../create.ts';
import { goalNotes, readGoalNote, signpost } from '../goal-notes.ts';
import { bind, freeFiles, hostedAt, personAt, projectAt, requireHosted, resumeUnlessDue } from '../seat.ts';
import { clearGoal } from '../set-goal.ts';
import { newsOf } from '../turns.ts';
import { type Moment, Question, type Reply, type Seat } from '../visit.ts';
import help from './help.md';

const NO_GOAL = 'Set one with `/goalseal:goal OBJECTIVE`, or take one up with `/goalseal:goal resume SLUG`.';

type Command = Extract<Moment, { type: 'command' }>;

/** Answers `/goal` and `/set-goal`. Only what starts work reaches the model. */
export async function control(seat: Seat, command: Command): Promise<Reply> {
  const request = controlOf(command.name, command.args);
  try {
    // These may be typed while the agent is at work, and its turn then stays open.
    if (!['status', 'help', 'pause', 'stop'].includes(request.verb)) await (await hostedAt(seat))?.settleOpenTurn();
    const outcome = await obey(seat, request, command);
    if (typeof outcome === 'string') return { consumed: true, message: outcome };
    if (!outcome.isPursued) return { consumed: true, message: newsOf(outcome) };
    if (command.isDeaf) outcome.files.write('forgotten', true);
    return { context: tell(outcome, 'attach'), message: newsOf(outcome).split('\n')[0] };
  } catch (error) {
    if (error instanceof Refusal) return { consumed: true, message: `${error.message} ${error.next}` };
    if (!(error instanceof Question)) throw error;
    const { message, code } = error;
    return {
      consumed: true,
      confirm: { message, code },
      message: `${message}\n\nTo agree, type: /goalseal:goal ${request.verb} ${code}`,
    };
  }
}

/** What to tell the person, or the goal on which work starts. */
async function obey(seat: Seat, request: Control, { isTyped }: Command): Promise<string | HostedGoal> {
  const person = personAt(seat);
  if (request.verb === 'help') return help.trim();
  if (request.verb === 'create') return createSessionGoal(seat, { objective: request.objective }, person);
  if (request.verb === 'set') return request.slug ? set(seat, request.slug) : goalNotes(projectAt(seat));
  if (request.verb === 'resume') return resume(seat, request.argument);

  const hosted = await requireHosted(seat, NO_GOAL);
  const { goal } = hosted;
  const project = projectAt(seat, person, goal.root);
  switch (request.verb) {
    case 'status':
      return describe(hosted);
    case 'pause':
    case 'stop':
      goal.chain.execute(
        request.verb === 'pause' ? { type: 'pause' } : { type: 'stop', cause: `Stopped by ${person.name}.` },
        person,
      );
      writeTrail(goal);
      break;
    case 'clear':
      await clearGoal(project, goal.slug);
      return `This conversation no longer has a goal. \`goalseal status ${goal.slug}\` shows where it was left.`;
    case 'reject':
      await reject(project, { slug: goal.slug, criteria: [], reason: request.reason });
      break;
    case 'sign':
    case 'approve':
      if (!isTyped || !seat.visit.attended) throw useTheTerminal(hosted, request.verb);
      await assent({ ...seat, confirmed: seat.confirmed ?? request.argument }, hosted, request.verb);
  }
  return newsOf(hosted);
}

function describe(hosted: HostedGoal): string {
  const { title, criteria } = viewOf(hosted.state);
  const marks = criteria.map(
    ({ id, verdict, strength, summary }) =>
      `- ${id}: ${verdict}${verdict === 'met' ? ` (${strength})` : ''}, ${oneLine(summary, 200)}`,
  );
  return [title, ...marks, newsOf(hosted)].join('\n');
}

async function set(seat: Seat, slug: string): Promise<HostedGoal> {
  const project = projectAt(seat);
  const outline = readGoalNote(project, slug);
  const hosted = outline ? await createSessionGoal(seat, outline, personAt(seat), slug) : await resume(seat, slug);
  signpost(hosted.goal, [seat.visit.host]);
  return hosted;
}

/** Lets the conversation's goal go on, or takes up another of the project's, wherever that was begun. */
async function resume(seat: Seat, named: string | undefined): Promise<HostedGoal> {
  const held = await hostedAt(seat);
  const isOwn = held !== null && !isFinal(held.state.standing) && (named ?? held.goal.slug) === held.goal.slug;
  const files = isOwn ? held.files : await freeFiles(seat);
  const project = projectAt(seat, personAt(seat), isOwn ? held.goal.root : undefined);
  const { goal, actor } = await openForPerson(
    project,
    isOwn ? held.goal.slug : project.pick(named, () => true),
    'resume',
  );
  const hosted = goal.database.transaction(() => {
    resumeUnlessDue(goal, actor);
    return isOwn ? null : bind(seat, files, goal, actor);
  });
  const resumed = hosted ?? (await requireHosted(seat, NO_GOAL));
  await resumed.beginTurn();
  return resumed;
}
