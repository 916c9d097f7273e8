import { type HorizonView, horizonViewOf } from '../../goal/horizon/view.ts';
import { markOf } from '../../workspace/file-mark.ts';
import type { Project } from '../project.ts';

/** A horizon against the project as it stands. It runs nothing and writes nothing. */
export function surveyOf(project: Project, slug: string, unsigned: readonly string[] = []): HorizonView | undefined {
  const { slugs, root } = project;
  return horizonViewOf(project.stateOf(slug), {
    now: Date.now(),
    slugs,
    stateOf: (other) => (slugs.includes(other) ? project.stateOf(other) : undefined),
    markOf: (path) => markOf(root, path),
    unsigned,
  });
}
