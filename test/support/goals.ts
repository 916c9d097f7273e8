import { stringify } from 'yaml';
import { project } from './project.ts';
import { CLI, type Files, type Scratch } from './scratch.ts';

/** A criterion, and the scripted turn that meets it. */
export const DONE = { id: 'done', run: 'test -f done.txt' };
export const FINISH = 'touch done.txt';

/** How a scripted agent calls the built command. */
export const GOALSEAL = `node '${CLI}'`;

/** The scripted turn that leaves this report. */
export function report(content: object) {
  return `echo '${JSON.stringify(content)}' > "$GOALSEAL_REPORT"`;
}

export function goalFile(contract: object = {}, slug = 'goal') {
  return { [`goals/${slug}/goal.yaml`]: stringify({ objective: 'Make it so.', criteria: [DONE], ...contract }) };
}

/** A project with one signed goal, named `goal`. */
export async function signed(contract: object = {}, files: Files = {}) {
  const scratch = project(files);
  await scratch.sign({ criteria: [DONE], ...contract });
  return scratch;
}

/** The command's JSON, with its exit code and what it said on stderr. */
export async function call(scratch: Scratch, ...args: string[]) {
  const { code, stdout, stderr } = await scratch.cli(...args, '--json');
  return { ...JSON.parse(stdout), code, stderr };
}

export function run(scratch: Scratch, ...turns: string[]) {
  return call(scratch, 'run', 'goal', '--agent-cmd', scratch.agent(...turns));
}
