import { Refusal } from '../../goal/refusal.ts';
import { nameOf } from '../../goal/state/standing.ts';
import { listOf } from '../../goal/text.ts';
import type { Goal } from '../../loop/goal.ts';
import type { Project } from '../project.ts';

/** A goal is done a moment before its branch has the work, and its run can die or fail in between. */
export function isUncommitted(project: Project, slug: string): boolean {
  return project.stateOf(slug).standing.status === 'done' && Boolean(project.chainOf(slug)?.entry.branch?.worktree);
}

/** What keeps a goal from starting: each goal under its `after` that is not done, with how it stands. */
export function awaited(project: Project, { contract }: Goal): string[] {
  return (contract.after ?? []).flatMap((slug) => {
    const { standing } = project.stateOf(slug);
    if (standing.status === 'done')
      return isUncommitted(project, slug) ? `${slug}, whose work \`goalseal run ${slug}\` has yet to commit` : [];
    return `${slug}, which ${project.slugs.includes(slug) ? `is ${nameOf(standing)}` : 'does not exist'}`;
  });
}

export function requirePredecessors(project: Project, goal: Goal): void {
  const open = awaited(project, goal);
  if (open.length === 0) return;
  throw new Refusal(
    'wrong_status',
    `${goal.slug} comes after ${listOf(open)}.`,
    `Finish that first; \`goalseal run --all\` keeps the order. Or change \`after\`, and \`goalseal sign ${goal.slug}\`.`,
  );
}

/** The branches that hold the work which a goal builds on. A goal that was run in place has none. */
export function branchesBefore(project: Project, { contract }: Goal): string[] {
  return (contract.after ?? []).flatMap((slug) => project.chainOf(slug)?.entry.branch?.name ?? []);
}
