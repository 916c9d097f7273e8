import { whyNotStarted } from '../../process/run-process.ts';
import { Capture } from '../capture.ts';
import type { Visit } from '../observer.ts';

export async function read({ target, run, timeoutMs, signal, findings }: Visit): Promise<void> {
  // The streams are kept apart, because how they interleave differs from run to run and would pass for news.
  const output = { stdout: new Capture(), stderr: new Capture() };
  const { stdout, stderr } = output;
  const ending = await run(target, { timeoutMs, signal, onOutput: (chunk, stream) => output[stream].add(chunk) });
  if (ending.kind === 'signalled') throw new Error(`the command was ended by ${ending.signal}`);
  const cause = whyNotStarted(ending, stderr.text);
  if (cause) throw new Error(`the command could not start: ${cause}`);
  if (ending.kind !== 'exited') throw new Error('the command did not finish in time');
  // A failure may be the very news that is watched for, or may mean that there is nothing to go by.
  if (ending.code !== 0) findings.gap(`the command exited with code ${ending.code}${ending.accessHint ?? ''}`);
  findings.state({
    key: `run ${target}`,
    where: target,
    title: ending.code === 0 ? `Output of ${target}` : `Exit code ${ending.code} from ${target}`,
    text: `${stdout.text.trimEnd()}\n${stderr.text}`,
    whole: stdout.whole + stderr.whole,
  });
}
