import { BoundedOutput } from '../process/output.ts';
import { type ProcessRequest, runProcess, type Stream } from '../process/run-process.ts';
import type { AgentSetting } from './agent.ts';

const PROBE_TIMEOUT_MS = 30_000;

/** Runs a short command in the project, to learn what works on this machine before anything is claimed. */
export async function probe(
  { root, env }: AgentSetting,
  command: ProcessRequest['command'],
): Promise<{ ok: boolean } & Record<Stream, string>> {
  const output = { stdout: new BoundedOutput(1 << 19), stderr: new BoundedOutput(1024) };
  const exit = await runProcess({
    command,
    cwd: root,
    env,
    timeoutMs: PROBE_TIMEOUT_MS,
    onOutput: (chunk: Buffer, stream: Stream): void => output[stream].add(chunk),
  });
  return { ok: exit.kind === 'exited' && exit.code === 0, stdout: output.stdout.text(), stderr: output.stderr.text() };
}
