import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, Refusal } from '../goal/refusal.ts';
import { type Spend, UNKNOWN_SPEND } from '../goal/state/budget.ts';
import { oneLine } from '../goal/text.ts';
import type { Agent, AgentSetting, Turn, TurnOutcome } from './agent.ts';
import { reportIn } from './call.ts';
import { readReport } from './report.ts';

/** A function cannot be killed. After a stop it gets this long to return, and then the run ends without it. */
const GRACE_MS = 1000;

export function functionAgent({ ownAgent, root }: AgentSetting): Agent {
  if (!ownAgent) {
    throw new Refusal(
      'bad_input',
      "This goal's agent is a function in a program that uses goalseal as a library.",
      'Run that program again, or choose another agent with --agent.',
    );
  }
  return {
    cannotMeter: [],
    isolation: {
      sandboxed: false,
      outwardBlocked: false,
      summary:
        "No sandbox: the agent is a function with its program's rights, and its own push or deploy is not blocked.",
    },
    async takeTurn(turn: Turn): Promise<TurnOutcome> {
      let [live, isOver] = [UNKNOWN_SPEND, false];
      const onSpend = (spend: Spend): void => {
        live = spend;
        if (!isOver) turn.onSpend(spend);
      };
      const unfinished = (ending: TurnOutcome['ending']): TurnOutcome => ({
        ending,
        said: '',
        spend: { ...live, partial: true },
      });
      // Its git processes inherit this process's environment, and their commits must be known as the agent's.
      const traceNames = Object.keys(turn.env).filter(
        (name) => name.startsWith('GIT_TRACE2_') && !(name in process.env),
      );
      for (const name of traceNames) process.env[name] = turn.env[name];
      try {
        turn.signal.throwIfAborted();
        const givenUp = once(turn.signal, 'abort').then(() => sleep(GRACE_MS, undefined));
        const answer = await Promise.race([ownAgent({ ...turn, onSpend }, root), givenUp]);
        if (turn.signal.aborted && !answer) return unfinished({ kind: 'cut' });
        const report = reportIn(turn.scratch);
        const { said = '', ...rest } = answer ?? {};
        if (Object.keys(rest).length > 0) writeFileSync(report, JSON.stringify(rest));
        const { tokens, microUsd } = readReport(report, Date.now()).spend;
        const spend = { tokens: tokens ?? live.tokens, microUsd: microUsd ?? live.microUsd };
        return { ending: { kind: turn.signal.aborted ? 'cut' : 'finished' }, said: String(said), spend };
      } catch (error) {
        const message = `The agent function threw: ${oneLine(messageOf(error), 300)}`;
        return unfinished(turn.signal.aborted ? { kind: 'cut' } : { kind: 'failed', message });
      } finally {
        isOver = true;
        for (const name of traceNames) delete process.env[name];
      }
    },
  };
}
