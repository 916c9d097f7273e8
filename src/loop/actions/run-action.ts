import { toFailFastScript } from '../../checks/fail-fast.ts';
import type { Action } from '../../goal/contract/actions.ts';
import type { Step } from '../../goal/state/course.ts';
import { plain } from '../../goal/text.ts';
import { parseDuration } from '../../goal/units.ts';
import { redacted } from '../../ledger/guard.ts';
import type { CommandEnding } from '../../process/confinement/run-confined.ts';
import { BoundedOutput } from '../../process/output.ts';
import type { Goal } from '../goal.ts';
import { asSigned, runCommand } from './as-signed.ts';

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const KEPT_OF_EACH_END = 128 * 1024;

/** Only the command itself, with its signed scripts: the caller sees to the gate. `output` is redacted. */
export async function runAction(
  goal: Goal,
  action: Action & { run: string },
  step: Step,
  { signal, onOutput }: { signal: AbortSignal; onOutput?: (chunk: Buffer) => void },
): Promise<{ exit: CommandEnding; output: string }> {
  const command = { run: action.run, isOutward: action.outward };
  const printed = new BoundedOutput(KEPT_OF_EACH_END);
  const request = {
    signal,
    timeoutMs: parseDuration(action.timeout ?? '') ?? DEFAULT_TIMEOUT_MS,
    onOutput: (chunk: Buffer): void => {
      printed.add(chunk);
      onOutput?.(chunk);
    },
  };
  const script = { ...command, run: toFailFastScript(action.run, { isOutputUsed: true }) };
  const exit = await asSigned(goal, [command], step.snapshot, () => runCommand(goal, script, 'act', request));
  // The command may have written an .env file, and printed a value of it.
  goal.recordSecrets();
  return { exit, output: redacted(goal.database, plain(printed.text()), goal.env) };
}
