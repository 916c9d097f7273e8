import { stringify } from 'yaml';
import { Project } from '../../src/operations/project.ts';
import { resume } from '../../src/operations/running/resume.ts';
import { run } from '../../src/operations/running/run.ts';
import { sign } from '../../src/operations/running/sign.ts';
import { approve, reject } from '../../src/operations/steering/answer.ts';
import { project } from './project.ts';
import type { Files } from './scratch.ts';

/** A signed goal named `goal`, driven through the operations in this process. That is far quicker than the command. */
export async function direct(contract: object, files: Files = {}, programs: string[] = []) {
  const scratch = project(files, programs);
  const here = new Project({ cwd: scratch.root, env: scratch.env, channel: 'cli' });
  const shown = [];
  const happenings = [];
  const base = {
    slug: 'goal',
    consent: async (preview) => void shown.push(preview),
    watch: (happening) => void happenings.push(happening),
    agent: {},
    wait: false,
    interrupts: () => new AbortController().signal,
  };
  const goal = {
    scratch,
    here,
    base,
    shown,
    happenings,
    async sign(next: object) {
      scratch.write({ 'goals/goal/goal.yaml': stringify({ objective: 'Make it so.', ...next }) });
      here.noticeDraft('goal');
      return sign(here, base);
    },
    /** With turns, a scripted agent takes them. */
    run: (...turns: string[]) => run(here, { ...base, agent: turns[0] ? { command: scratch.agent(...turns) } : {} }),
    resume: (note?: string) => resume(here, { ...base, note }),
    approve: () => approve(here, { ...base, criteria: [] }),
    reject: (reason: string) => reject(here, { ...base, criteria: [], reason }),
    events: (type) => here.enrol('goal').since(0, type),
    /** The declared actions that have begun, in order. */
    steps: () => goal.events('turn_intended').flatMap(({ intent }) => intent.step?.action ?? []),
    /** The lines of a file beside the project, where scripts leave their mark. */
    log: (name: string) => (scratch.has(`../${name}`) ? scratch.read(`../${name}`).trim().split('\n') : []),
  };
  await goal.sign(contract);
  return goal;
}
