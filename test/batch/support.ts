import { onTestFinished } from 'vitest';
import { Project } from '../../src/operations/project.ts';
import { sign } from '../../src/operations/running/sign.ts';
import { goalFile } from '../support/goals.ts';
import { project } from '../support/project.ts';
import type { Files, Scratch } from '../support/scratch.ts';

/** The scripted turn that meets whichever goal it is given. */
export const MEET = 'touch "$GOALSEAL_GOAL.txt"';

export function opened(scratch: Scratch) {
  const here = new Project({ cwd: scratch.root, env: scratch.env, channel: 'cli' });
  onTestFinished(() => here.database.close());
  return here;
}

export function request(command: string) {
  return { agent: { command }, wait: false, watch: () => {}, interrupts: () => new AbortController().signal };
}

/** A repository with these goals committed and signed. By default each is met once `<slug>.txt` exists. */
export async function backlog(goals: Record<string, object>, files: Files = {}) {
  const scratch = project(files);
  for (const [slug, contract] of Object.entries(goals)) {
    scratch.write(goalFile({ criteria: [{ id: 'made', run: `test -f ${slug}.txt` }], ...contract }, slug));
  }
  scratch.git('init', '-q', '-b', 'main');
  scratch.git('add', '-A');
  scratch.git('commit', '-qm', 'Start');
  for (const slug of Object.keys(goals))
    await sign(opened(scratch), { slug, consent: async () => {}, watch: () => {} });
  return scratch;
}

export function filesOn(scratch: Scratch, branch: string) {
  return scratch.git('ls-tree', '-r', '--name-only', branch).trim().split('\n');
}
