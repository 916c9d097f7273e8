import { describeDeniedAccess, findDeniedAccess } from '../../checks/denied-access.ts';
import type { SignedCommand } from '../../checks/scripts.ts';
import { inPlace } from '../../checks/site.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { type CommandEnding, runConfined } from '../../process/confinement/run-confined.ts';
import { BoundedOutput } from '../../process/output.ts';
import { type ProcessRequest, runProcess, type Stream } from '../../process/run-process.ts';
import { getCommandTracePath, getGitTraceEnv } from '../attribution/git-trace.ts';
import type { Goal } from '../goal.ts';
import { quietSite, treeAsSigned } from './signed-scripts.ts';
import { withSwapped } from './swap.ts';

const DIAGNOSED_OUTPUT_BYTES = 16 * 1024;

/** Does `work` on the files of `snapshot` with the scripts behind `commands` as signed. What it changes is kept. */
export async function asSigned<Result>(
  goal: Goal,
  commands: readonly SignedCommand[],
  snapshot: string,
  work: () => Promise<Result>,
): Promise<Result> {
  if (commands.length === 0) return work();
  const { tree } = await treeAsSigned(goal, commands, snapshot);
  return withSwapped(goal, tree, work);
}

/** A local command gets the checks' sandbox and environment. An outward one was agreed to for what it does outside. */
export async function runCommand(
  goal: Goal,
  { run, isOutward }: SignedCommand,
  phase: string,
  request: Omit<ProcessRequest, 'command' | 'cwd' | 'env'>,
): Promise<CommandEnding> {
  const site = quietSite(goal);
  const { root, env } = site;
  // The commits of an action are not the user's.
  const traceEnv = phase === 'act' && getGitTraceEnv(getCommandTracePath(goal));
  const launch = { ...request, command: run, cwd: root, env: { ...env, ...traceEnv, GOALSEAL_PHASE: phase } };
  if (isOutward) return runProcess(launch);
  const { confinement, access } = inPlace(site);
  const output = new BoundedOutput(DIAGNOSED_OUTPUT_BYTES);
  const onOutput = (chunk: Buffer, stream: Stream): void => {
    output.add(chunk);
    request.onOutput(chunk, stream);
  };
  const { ending, blockedHosts } = await runConfined(confinement, { ...launch, access, onOutput });
  if (ending.kind === 'exited' && ending.code === 0) return ending;
  const denied = findDeniedAccess(confinement, env, { source: run, output: output.text(), blockedHosts });
  return { ...ending, accessHint: redactSecrets(describeDeniedAccess(denied, env), env) };
}
