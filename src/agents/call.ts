import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Spend, usesUp } from '../goal/state/budget.ts';
import type { AgentChoice, AgentRequest } from '../goal/state/turn.ts';
import { redactSecrets } from '../ledger/redaction.ts';
import { copyOfEnv } from '../process/environment.ts';
import type { Agent, Turn, TurnOutcome } from './agent.ts';
import { readReport } from './report.ts';

export interface ChosenAgent {
  agent: Agent;
  choice: AgentChoice;
}

export interface Call extends Turn {
  /** For GOALSEAL_PHASE and GOALSEAL_GOAL. */
  phase: string;
  goal?: string;
}

export interface Answer extends TurnOutcome {
  request: AgentRequest | null;
  hasReport: boolean;
  /** The report: empty if there is none, and undefined if it is not JSON. */
  json: unknown;
}

/** Where the agent leaves its report. */
export function reportIn(scratch: string): string {
  return join(scratch, 'report.json');
}

/** One turn of an agent, cut short once it has spent its tokens or dollars, with its report read. */
export async function callAgent({ agent, choice }: ChosenAgent, { phase, goal, ...turn }: Call): Promise<Answer> {
  const path = reportIn(turn.scratch);
  const spent = new AbortController();
  const outcome = await agent.takeTurn({
    ...turn,
    env: { ...copyOfEnv(turn.env), ...(goal && { GOALSEAL_GOAL: goal }), GOALSEAL_PHASE: phase, GOALSEAL_REPORT: path },
    signal: AbortSignal.any([turn.signal, spent.signal]),
    onActivity: (text: string): void => turn.onActivity(redactSecrets(text, turn.env)),
    onSpend(spend: Spend): void {
      turn.onSpend(spend);
      if (usesUp(spend, turn.allowance)) spent.abort();
    },
  });
  const report = readReport(path, Date.now());
  // What a driver metered outranks what the agent says that it spent.
  const spend = choice.command === undefined ? outcome.spend : report.spend;
  return { ...outcome, ...report, spend, hasReport: existsSync(path) };
}
