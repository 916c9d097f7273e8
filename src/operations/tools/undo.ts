import type { ToolContext } from '../../tools/tool.ts';
import { canRedo, listEdits, type Reach, type Undone, type UndoPreview, undo } from '../../tools/undo/undo.ts';
import type { Consent } from '../open-goal.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from './tool-context.ts';

/** Without a slug, the edits are those of the task at hand. */
export function undoEdits(
  project: Project,
  reach: Reach,
  { slug, consent }: { slug?: string; consent?: Consent<UndoPreview> } = {},
): Promise<Undone> {
  return undo(contextOf(project, slug), reach, consent);
}

export function editsOf(project: Project, slug?: string): ReturnType<typeof listEdits> {
  return listEdits(contextOf(project, slug));
}

export function hasUndoToTakeBack(project: Project, slug: string): Promise<boolean> {
  return canRedo(contextOf(project, slug));
}

/** A goal that is named may be at work in a worktree. */
function contextOf(project: Project, slug: string | undefined): ToolContext {
  const context = toolContextOf(project, slug);
  if (slug !== undefined) return { ...context, root: project.enrol(slug).entry.root };
  // A session goal is not signed, so a goal that merely waits its turn would be picked before it.
  const running = project.slugs
    .map((each) => project.stateOf(each))
    .filter(({ standing }) => standing.status === 'running');
  const isInSession = running.length > 0 && running.every(({ signature }) => !signature);
  return isInSession ? { ...context, goal: undefined } : context;
}
