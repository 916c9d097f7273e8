import { plain } from '../../goal/text.ts';
import { type ListFilter, list, status } from '../../operations/inspecting/status.ts';
import { researchRuns } from '../../operations/research/status.ts';
import { project } from '../caller.ts';
import { lines, paint, result, say } from '../terminal/output.ts';
import { listView, statusView } from '../views/status.ts';

export async function statusCommand(slug?: string): Promise<void> {
  const here = project();
  const research = researchRuns(here);
  if (research.length === 0) return result(await status(here, slug), statusView);
  const { runsView } = await import('../views/research-runs.ts');
  const goal = slug === undefined && here.slugs.length === 0 ? null : await status(here, slug);
  result({ ...goal, research }, () => lines(goal && `${statusView(goal)}\n`, runsView(research)));
}

export async function listCommand(filters: ListFilter[] = []): Promise<void> {
  const damaged: string[] = [];
  const goals = await list(project(), filters, (slug, { message, next }) =>
    damaged.push(plain(`${slug} is left out. ${message}\n${next}`)),
  );
  const none = damaged[0] ? 'No goal can be shown.' : filters[0] && 'No goal is like that.';
  result(goals, () => (goals.length === 0 && none) || listView(goals));
  for (const text of damaged) say(`${paint('red', 'goalseal:')} ${text}`);
  if (damaged[0]) process.exitCode = 5;
}
