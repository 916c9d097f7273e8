import { tagged } from '../../goal/markup.ts';
import { storeIfLong } from '../../tools/results/store.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { plan } from '../planning/plan.ts';
import { Project } from '../project.ts';
import { type GoalStatus, list, status } from './status.ts';
import { brief, trace } from './trace.ts';

interface ShowRequest {
  view: 'status' | 'list' | 'brief' | 'trace' | 'plan';
  goal?: string;
  iteration?: number;
}

/** What the command of that name gives with --json, as data for a model. */
export async function show({ view, goal: slug, iteration }: ShowRequest, context: ToolContext): Promise<string> {
  const project = new Project({ cwd: context.root, env: context.env, channel: 'host' });
  const views: Record<typeof view, () => unknown> = {
    status: (): unknown => status(project, slug),
    list: (): unknown => rowsOf(project),
    brief: (): unknown => brief(project, slug).markdown,
    trace: (): unknown => trace(project, { slug, iteration }),
    plan: (): unknown => plan(project, slug),
  };
  const found = await views[view]();
  return storeIfLong(context, tagged(view, typeof found === 'string' ? found : JSON.stringify(found)));
}

async function rowsOf(project: Project): Promise<object[]> {
  const damaged: object[] = [];
  const goals = await list(project, [], (slug, { message, next }) => damaged.push({ slug, problem: message, next }));
  return [...goals.map(rowOf), ...damaged];
}

function rowOf({ slug, title, status: state, reason, health, next, horizon }: GoalStatus): object {
  return { slug, title, status: state, reason, health, next, horizon };
}
