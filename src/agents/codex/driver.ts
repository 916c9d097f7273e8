import type { Agent, AgentSetting, Turn, TurnOutcome } from '../agent.ts';
import { isolationUnder, runHost } from '../host.ts';
import { CODEX, permissionArguments } from './permissions.ts';
import { Rollouts } from './rollouts.ts';
import { CodexStream } from './stream.ts';

const METER_EVERY_MS = 100;

// Without the last one, Codex waits for ever for a server that is down.
const HEADLESS = 'exec --json --skip-git-repo-check --config=features.unbounded_connection_retries=false';

export async function codexAgent(setting: AgentSetting, program: string): Promise<Agent> {
  const { choice } = setting;
  const command = [
    program,
    ...HEADLESS.split(' '),
    ...(choice.model ? [`--model=${choice.model}`] : []),
    ...(await permissionArguments(setting, program)),
    '-',
  ] as const;
  return {
    cannotMeter: ['microUsd'],
    isolation: isolationUnder(CODEX, choice),
    async takeTurn(turn: Turn): Promise<TurnOutcome> {
      const stream = new CodexStream(turn);
      const rollouts = new Rollouts(turn);
      const meter = setInterval(() => rollouts.read(stream.thread), METER_EVERY_MS);
      // The sandbox lets commands write to $TMPDIR, which opens the scratch folder and no other.
      const env = { TMPDIR: turn.scratch };
      const ending = await runHost(CODEX, setting, turn, { command, env, stream }).finally(() => clearInterval(meter));
      rollouts.read(stream.thread);

      const missedCalls = !rollouts.foundAny || rollouts.tokens < stream.tokens;
      const partial = ending.kind === 'cut' || stream.ending === null || missedCalls;
      return {
        ending: ending.kind === 'rate_limited' ? { ...ending, until: rollouts.resetsAt } : ending,
        spend: { tokens: Math.max(rollouts.tokens, stream.tokens), microUsd: null, ...(partial && { partial }) },
        said: stream.said,
      };
    },
  };
}
