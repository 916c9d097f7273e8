import { count, oneLine, plain } from '../../goal/text.ts';
import type { Integration } from '../../operations/parallel/integrate.ts';
import type { Batch, BatchGoal } from '../../operations/parallel/run-all.ts';
import { indent, lines, paint } from '../terminal/output.ts';
import { criteriaLines, standingOf, widest } from './status.ts';

export function batchGoalLine(goal: BatchGoal, width: number): string {
  const { name = '', leftovers, omitted } = goal.branch ?? {};
  const work = `${name}${leftovers ? `, and files in ${leftovers}` : ''}${omitted ? `; left out: ${omitted.join(', ')}` : ''}`;
  const note = goal.obstacle ?? (goal.status === 'done' ? work : goal.detail);
  return `${goal.slug.padEnd(width)}  ${standingOf(goal)}  ${oneLine(note, 500)}`.trimEnd();
}

export function batchView({ goals, cutShort, cost }: Batch): string {
  const queued = goals.filter((goal) => goal.queued);
  const done = queued.filter(({ status }) => status === 'done');
  const width = widest(goals.map(({ slug }) => slug));
  const needsPerson = ({ status, obstacle }: BatchGoal): boolean =>
    !obstacle && status !== 'done' && status !== 'ready';
  return lines(
    paint(
      'bold',
      queued.length > 0 ? `${done.length} of ${count(queued.length, 'goal')} done` : 'No goal is ready to run.',
    ),
    cutShort,
    ...goals.map((goal) =>
      indent(lines(batchGoalLine(goal, width), needsPerson(goal) && goal.next && indent(goal.next, width + 2))),
    ),
    queued.length > 0 && `Cost: ${cost}`,
  );
}

export function integrationView({
  status,
  reason,
  detail,
  worktree,
  omitted,
  leftovers,
  goals,
  next,
}: Integration): string {
  return lines(
    `${paint('bold', 'Integration')}: ${status === 'done' ? paint('green', status) : paint('yellow', `${status} (${reason})`)}`,
    plain(detail),
    ...goals.map(({ slug, criteria }) =>
      lines(slug, criteriaLines(criteria), ...criteria.map(({ output }) => (output ? indent(plain(output), 4) : null))),
    ),
    omitted && `Left out of the commit: ${oneLine(omitted.join(', '), 2000)}`,
    leftovers && `Not on the branch: the files in ${plain(leftovers)}`,
    worktree && `Worktree: ${plain(worktree)}`,
    next && `Next: ${next}`,
  );
}
