import { UNKNOWN_SPEND } from '../goal/state/budget.ts';
import type { TurnEnding } from '../goal/state/turn.ts';
import { oneLine, plain } from '../goal/text.ts';
import { redactSecrets } from '../ledger/redaction.ts';
import { BoundedOutput, getLastLine } from '../process/output.ts';
import { runProcess, whyNotStarted } from '../process/run-process.ts';
import type { Agent, AgentSetting, Turn, TurnOutcome } from './agent.ts';

function lastLines(text: string, most: number): string {
  return plain(text).trimEnd().split('\n').slice(-most).join('\n');
}

/** Any program that reads the briefing on stdin. What it spent is known only if it says so in its report. */
export function commandAgent({ root }: AgentSetting, command: string): Agent {
  return {
    cannotMeter: [],
    isolation: {
      sandboxed: false,
      outwardBlocked: false,
      summary: 'No sandbox: the agent command runs with your rights, and its own push or deploy is not blocked.',
    },
    async takeTurn({ briefing, env, signal, onActivity }: Turn): Promise<TurnOutcome> {
      const output = new BoundedOutput(4096);
      const exit = await runProcess({
        command,
        cwd: root,
        env,
        input: briefing,
        signal,
        onOutput: (chunk: Buffer): void => {
          output.add(chunk);
          onActivity(plain(getLastLine(chunk)));
        },
      });
      const said = lastLines(redactSecrets(output.text(), env), 3);
      let ending: TurnEnding = { kind: exit.kind === 'aborted' ? 'cut' : 'finished' };
      const cause = whyNotStarted(exit, said);
      if (cause) ending = { kind: 'failed', message: `The agent command could not run: ${oneLine(cause, 300)}` };
      // The code decides nothing, but may be the only sign of why a turn did nothing.
      const code = exit.kind === 'exited' && exit.code !== 0 ? `[exit ${exit.code}] ` : '';
      return { ending, spend: UNKNOWN_SPEND, said: code + said };
    },
  };
}
