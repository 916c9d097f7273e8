import { driftLines, progressOf } from '../../goal/horizon/words.ts';
import type { Verdict } from '../../goal/state/evidence.ts';
import { nameOf, type Status } from '../../goal/state/standing.ts';
import { oneLine, plain } from '../../goal/text.ts';
import { describeExcludedChangesWithRemedy } from '../../goal/views/excluded-changes.ts';
import type { CriterionView } from '../../goal/views/view.ts';
import type { GoalStatus } from '../../operations/inspecting/status.ts';
import { indent, lines, paint } from '../terminal/output.ts';

const MARKS = {
  met: ['green', '✓', 'met'],
  not_met: ['red', '✗', 'not met'],
  unverified: ['yellow', '?', 'unverified'],
} as const satisfies Record<Verdict, unknown>;

const COLOURS: Partial<Record<Status, 'green' | 'yellow' | 'red' | 'cyan'>> = {
  done: 'green',
  running: 'cyan',
  waiting: 'yellow',
  paused: 'yellow',
  halted: 'red',
};

export function widest(texts: readonly string[]): number {
  return texts.reduce((most, { length }) => Math.max(most, length), 0);
}

export function criterionLine({ id, verdict, strength, sealed, summary }: CriterionView, width = 0): string {
  const [colour, mark, word] = MARKS[verdict];
  const how = verdict === 'met' ? [strength, sealed && 'sealed'].filter(Boolean).join(', ') : '';
  const said = how ? `${word} (${how})` : word;
  return `${paint(colour, mark)} ${id.padEnd(width)}  ${paint(colour, said)}: ${oneLine(summary, 1000)}`;
}

export function criteriaLines(criteria: readonly CriterionView[]): string {
  const width = widest(criteria.map(({ id }) => id));
  return indent(criteria.map((criterion) => criterionLine(criterion, width)).join('\n'));
}

/** What the failing checks printed. */
export function outputsOf(criteria: readonly { id: string; output?: string | null }[]): string[] {
  return criteria.flatMap(({ id, output }) => (output ? `${paint('bold', id)}\n${indent(output)}\n` : []));
}

export function standingOf(goal: Pick<GoalStatus, 'status' | 'reason'>, width = 0): string {
  return paint(COLOURS[goal.status] ?? 'dim', nameOf(goal).padEnd(width));
}

/** What happened, what is met, what it cost and the next command. Phase and authority matter only beside actions. */
export function handOffView(goal: GoalStatus): string {
  const { pending, series, grants, actions } = goal;
  const isPlain = !pending && !series && grants.length === 0 && actions.done === 0;
  return statusView(isPlain ? { ...goal, phase: null } : goal);
}

export function statusView(goal: GoalStatus): string {
  const { slug, title, detail, until, criteria, next } = goal;
  return lines(
    `${paint('bold', slug)}: ${standingOf(goal)}${until ? ` ${until}` : ''}`,
    title ? paint('dim', title) : null,
    detail ? plain(detail) : null,
    criteria.length > 0 && !goal.series?.isQuiet && `\n${criteriaLines(criteria)}`,
    ...goal.issues.map(({ criterion, status, regressions }) =>
      status === 'reopened' && regressions > 0 ? `  Regression: ${criterion} was fixed, and broke again.` : null,
    ),
    goal.stale && paint('dim', '  These verdicts are from before the latest work.'),
    '',
    goal.fileDiffers && `goals/${slug}/goal.yaml differs from the signed contract, which governs until you sign again.`,
    goal.horizon && lines(`Horizon: ${progressOf(goal.horizon)}`, ...driftLines(goal.horizon)),
    goal.excluded && paint('yellow', describeExcludedChangesWithRemedy(goal.excluded, slug)),
    goal.branch && `Branch: ${goal.branch.name}${goal.branch.worktree ? `, in ${plain(goal.branch.worktree)}` : ''}`,
    goal.branch?.omitted && `Left out of the commit: ${oneLine(goal.branch.omitted.join(', '), 2000)}`,
    goal.branch?.leftovers && `Not on the branch: the files in ${plain(goal.branch.leftovers)}`,
    ...bearingsLines(goal),
    goal.status !== 'draft' && `Cost: ${goal.cost}`,
    next && `Next: ${next}`,
  ).trimEnd();
}

function bearingsLines({
  phase,
  owner,
  provider,
  authority,
  lastAction,
  pending,
  actions,
  series,
}: GoalStatus): string[] {
  if (!phase) return [];
  const of = (most: number | null): string => (most === null ? '' : ` of ${most}`);
  const acted = `${actions.done}${of(actions.most)} taken, ${actions.outward}${of(actions.mostOutward)} outward`;
  return [
    `Phase: ${phase}${series ? ` (occurrence ${series.occurrence})` : ''}. Owner: ${owner}.${provider ? ` Last provider: ${oneLine(provider.name, 40)}.` : ''}`,
    `Authority: ${plain(authority)}`,
    lastAction && `Last action: ${lastAction}${actions.done > 0 ? ` (${acted})` : ''}`,
    pending && `Pending: ${pending.action} (${pending.state})`,
  ].filter((line) => line !== null);
}

export function listView(goals: GoalStatus[]): string {
  if (goals.length === 0) return 'No goals yet. Make one: goalseal start "OBJECTIVE" --check "COMMAND"';
  const [slugs, standings] = [widest(goals.map(({ slug }) => slug)), widest(goals.map(nameOf))];
  return goals
    .map((goal) => {
      const met = `${goal.criteria.filter(({ verdict }) => verdict === 'met').length}/${goal.criteria.length} met`;
      const progress = goal.horizon ? progressOf(goal.horizon) : goal.series?.isQuiet ? 'nothing new' : met;
      const health = (goal.health?.level.replace('_', ' ') ?? '').padEnd(8);
      return `${goal.slug.padEnd(slugs)}  ${standingOf(goal, standings)}  ${health}  ${progress}  ${goal.title}`.trimEnd();
    })
    .join('\n');
}
