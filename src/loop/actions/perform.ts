import type { Action } from '../../goal/contract/actions.ts';
import type { Step } from '../../goal/state/course.ts';
import type { TurnEnding } from '../../goal/state/turn.ts';
import { lastBytes, oneLine } from '../../goal/text.ts';
import { putText } from '../../ledger/blobs.ts';
import { redactSecrets } from '../../ledger/redaction.ts';
import { getLastLine } from '../../process/output.ts';
import type { ProcessEnding } from '../../process/run-process.ts';
import { effect } from '../effect.ts';
import type { Goal } from '../goal.ts';
import { sealOf } from '../proof/stored-seal.ts';
import type { Run } from '../runner.ts';
import { runAction } from './run-action.ts';
import { ignoredNow, isDisputed } from './signed-scripts.ts';

/** What a shell exits with when its command dies of SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGKILL, SIGSEGV or SIGTERM. */
const KILLED_UNDER_A_SHELL = [129, 130, 131, 134, 137, 139, 143];
/** Windows has no signals. A crash or Ctrl-C there is an exit with a status from here up. */
const FIRST_WINDOWS_FAULT = 0xc0000000;

/** Runs a declared command, as it was signed. False if the gate held it back. */
export async function perform(run: Run, action: Action & { run: string }, step: Step): Promise<boolean> {
  const { goal, runner, watch } = run;
  const { database, env } = goal;
  const command = { run: action.run, isOutward: action.outward };
  if (await isDisputed(run, [command])) return false;
  const provider = { name: 'runtime', reason: 'the action is a signed command' };
  const result = await effect(run, { step, provider }, action.run, async (_, timeUp) => {
    runner.spend = { tokens: 0, microUsd: 0 };
    const before = await ignoredNow(goal);
    const { exit, output } = await runAction(goal, action, step, {
      signal: AbortSignal.any([runner.signal, timeUp]),
      onOutput: (chunk) => watch({ type: 'activity', text: oneLine(redactSecrets(getLastLine(chunk), env), 200) }),
    });
    return {
      ending: endingOf(exit, step, exit.accessHint ?? ''),
      request: null,
      spend: runner.spend,
      said: lastBytes(output.trimEnd().split('\n').at(-1) ?? '', 200),
      output: putText(database, output),
      ignored: await withMade(goal, before),
    };
  });
  return result !== null;
}

function endingOf(exit: ProcessEnding, { reach }: Step, hint: string): TurnEnding {
  const unsuccessful = (message: string): TurnEnding => ({ kind: 'unsuccessful', message });
  const wasKilled = (code: number): boolean => KILLED_UNDER_A_SHELL.includes(code) || code >= FIRST_WINDOWS_FAULT;
  if (exit.kind === 'exited' && (reach === 'local' || !wasKilled(exit.code)))
    return exit.code === 0 ? { kind: 'finished' } : unsuccessful(`exit ${exit.code}${hint}`);
  if (exit.kind === 'unstartable') return unsuccessful(`it could not start (${exit.cause})`);
  // An outward command that never said how it went may well have done its work.
  if (exit.kind === 'aborted' || reach !== 'local') return { kind: 'cut' };
  return unsuccessful(exit.kind === 'signalled' ? `it was ended by ${exit.signal}` : 'it timed out');
}

/** An ignored file that a signed command made, such as a build, is a fair input for the sealed checks. */
async function withMade(goal: Goal, before: string): Promise<string | undefined> {
  const { store } = goal.snapshots;
  const made = await store.changes(before, await ignoredNow(goal));
  return made.length > 0 ? store.edit(sealOf(goal).ignored.tree, made) : undefined;
}
