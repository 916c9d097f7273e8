import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { Refusal } from '../goal/refusal.ts';
import { newGoal } from '../operations/drafting/new.ts';
import { eventsOf } from '../operations/inspecting/events.ts';
import { list, status } from '../operations/inspecting/status.ts';
import { Project } from '../operations/project.ts';
import { resume } from '../operations/running/resume.ts';
import { type RunRequest, run } from '../operations/running/run.ts';
import { sign } from '../operations/running/sign.ts';
import type * as Api from './api.ts';
import { ownAgentOf } from './own-agent.ts';

export { Refusal };

const unwatched = (): void => {};

export const openProject: typeof Api.openProject = (folder = '.', { env = process.env } = {}) => {
  const cwd = resolve(folder);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal('not_found', `${cwd} is not a folder.`, "Give the project's folder.");
  }

  /** Each call looks afresh, as each command does, so it sees what other processes have done. */
  async function using<Result>(
    work: (project: Project) => Result,
    agent?: Api.RunOptions['agent'],
  ): Promise<Awaited<Result>> {
    const ownAgent = typeof agent === 'function' ? ownAgentOf(agent) : undefined;
    const project = new Project({ cwd, env, channel: 'library', ownAgent });
    try {
      return await work(project);
    } finally {
      project.close();
    }
  }

  const located = new Project({ cwd, env, channel: 'library' });
  located.close();
  return {
    root: located.root,
    draft: (outline) => using((project) => newGoal(project, outline).slug),
    sign: (slug, { agree } = {}) =>
      using((project) => sign(project, { slug, watch: unwatched, consent: (preview) => insistOn(agree, preview) })),
    run: (slug, options = {}) => using((project) => run(project, requestOf(slug, options)), options.agent),
    resume: (slug, { note, ...options } = {}) =>
      using((project) => resume(project, { ...requestOf(slug, options), note }), options.agent),
    status: (slug) => using((project) => status(project, slug)),
    list: () => using(list),
    events: (slug, { after, limit } = {}) => using((project) => eventsOf(project, slug, after, limit)),
  };
};

async function insistOn(agree: Api.SignOptions['agree'], preview: Api.Preview): Promise<void> {
  if (!agree || (await agree(preview)) === true) return;
  throw new Refusal('declined', `${preview.slug} was not agreed to, so nothing was run.`, 'Sign it again when it is.');
}

function requestOf(slug: string | undefined, { agent, signal }: Api.RunOptions): RunRequest {
  return {
    slug,
    agent: typeof agent === 'function' ? { name: 'function' } : (agent ?? {}),
    wait: false,
    watch: unwatched,
    interrupts: () => signal ?? new AbortController().signal,
  };
}
