import * as z from 'zod/mini';
import { Refusal } from '../../../goal/refusal.ts';
import { oneLine, plain } from '../../../goal/text.ts';
import { runConfined } from '../../../process/confinement/run-confined.ts';
import { BoundedOutput } from '../../../process/output.ts';
import type { ProcessEnding, ProcessRequest } from '../../../process/run-process.ts';
import { NEVER_SOURCE } from '../../../workspace/object-store.ts';
import { projectPath } from '../../../workspace/paths.ts';
import { type AgentTool, agentTool } from '../../toolbox.ts';
import { refuseNewPlaceholders } from '../secret-placeholders.ts';
import type { Workbench } from '../workbench.ts';

const USUAL_TIMEOUT_S = 600;
const KEPT_OF_EACH_END = 4 * 1024 * 1024;

export function shellTool(bench: Workbench): AgentTool {
  return agentTool({
    name: 'shell',
    description:
      `Run a command with ${process.platform === 'win32' ? 'cmd.exe' : '/bin/sh'} in the project's root. ` +
      `Nothing that it starts outlives it. Default timeout_seconds: ${USUAL_TIMEOUT_S}.`,
    input: z.object({ command: z.string(), timeout_seconds: z.optional(z.int().check(z.minimum(1))) }),
    async run({ command, timeout_seconds: seconds }): Promise<string> {
      // Not restored, since the shell would parse the value.
      refuseNewPlaceholders(command);
      const { result } = await bench.recording({ label: command }, () => execute(bench, command, seconds));
      return `${result.output}\n[${describe(result.ending)}]`.trimStart();
    },
  });
}

/** git is there anyway, knows the ignore rules and follows no link; and in a process a slow pattern can be stopped. */
export function searchTool(bench: Workbench): AgentTool {
  const { authority } = bench;
  const grep = '--no-pager -c core.quotepath=false grep --no-index --exclude-standard --no-color -InE'.split(' ');
  const leftOut = NEVER_SOURCE.map((name) => `:(exclude,glob)**/${name.replace(/\/$/, '')}/**`);
  return agentTool({
    name: 'search',
    description:
      'Find lines by a POSIX extended regular expression, in files that git would not ignore. path may be a glob.',
    input: z.object({ pattern: z.string(), path: z.optional(z.string()), ignore_case: z.optional(z.boolean()) }),
    async run({ pattern, path = '.', ignore_case }): Promise<string> {
      const where = `./${projectPath(authority.root, authority.toRead(path))}`;
      const args = [...grep, ...(ignore_case ? ['-i'] : []), '-e', pattern, '--', where, ...leftOut];
      const { ending, output } = await execute(bench, ['git', ...args], 60);
      if (ending.kind === 'exited' && ending.code <= 1) return output || 'Nothing matches.';
      throw new Refusal('bad_input', `The search failed (${describe(ending)}): ${oneLine(output, 300)}`, 'Correct it.');
    },
  });
}

async function execute(
  { authority, confinement, env, signal }: Workbench,
  command: ProcessRequest['command'],
  seconds: number = USUAL_TIMEOUT_S,
): Promise<{ ending: ProcessEnding; output: string }> {
  const { root } = authority;
  const output = new BoundedOutput(KEPT_OF_EACH_END);
  const { ending } = await runConfined(confinement, {
    command,
    access: authority.rules(),
    cwd: root,
    env,
    signal,
    timeoutMs: seconds * 1000,
    onOutput: (chunk: Buffer): void => output.add(chunk),
  });
  return { ending, output: plain(output.text()).trimEnd() };
}

function describe(ending: ProcessEnding): string {
  if (ending.kind === 'exited') return `exit code ${ending.code}`;
  if (ending.kind === 'signalled') return `ended by ${ending.signal}`;
  return ending.kind === 'unstartable' ? `could not start: ${ending.cause}` : ending.kind.replace('_', ' ');
}
