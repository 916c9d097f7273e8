import { isFinal } from '../../goal/state/standing.ts';
import type { ToolContext } from '../../tools/tool.ts';
import type { Project } from '../project.ts';

export function toolContextOf(project: Project, slug?: string): ToolContext {
  const { root, home, caller } = project;
  const goal = slug === undefined ? goalAtWork(project) : project.pick(slug);
  return { root, home, env: caller.env, goal: goal === undefined ? undefined : project.enrol(goal).entry.id };
}

/** The goal whose agent is calling, or else the only one that is running, or else the only signed one that is open. */
function goalAtWork(project: Project): string | undefined {
  const open = project.slugs
    .map((slug) => project.stateOf(slug))
    .filter(({ signature, standing }) => signature && !isFinal(standing));
  const calling = open.filter(({ slug }) => slug === project.caller.env.GOALSEAL_GOAL);
  const running = open.filter(({ standing }) => standing.status === 'running');
  return [calling, running, open].find((group) => group.length === 1)?.[0]?.slug;
}
