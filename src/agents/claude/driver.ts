import { randomUUID } from 'node:crypto';
import type { Isolation } from '../../goal/state/turn.ts';
import { listOf } from '../../goal/text.ts';
import { toUsd } from '../../goal/units.ts';
import type { Agent, AgentSetting, Turn, TurnOutcome } from '../agent.ts';
import { type Host, isolationUnder, runHost } from '../host.ts';
import { permissionArguments, whyNoSandbox } from './permissions.ts';
import { ClaudeStream } from './stream.ts';
import { totalsAtExit } from './totals.ts';
import { readLoosened } from './user-settings.ts';

const CLAUDE: Host = {
  title: 'Claude Code',
  placeholders: [
    ...'.bash_profile .bashrc .profile .zprofile .zshrc .gitconfig .gitmodules .ripgreprc'.split(' '),
    ...'.idea .vscode .mcp.json .claude'.split(' '),
    ...'.cc-writes agents commands hooks output-styles routines skills workflows'.split(' ').map(inOwnFolder),
    ...'launch.json loop.md scheduled_tasks.json settings.json settings.local.json'.split(' ').map(inOwnFolder),
  ],
};

function inOwnFolder(name: string): string {
  return `.claude/${name}`;
}

// Final output counts are only in partial messages, and a sub-agent's calls are only all shown with its text.
const HEADLESS = '--print --verbose --output-format stream-json --include-partial-messages --forward-subagent-text';

export async function claudeAgent(setting: AgentSetting, program: string): Promise<Agent> {
  const { choice } = setting;
  const lack = choice.bypass ? null : await whyNoSandbox(setting);
  return {
    cannotMeter: [],
    isolation: isolationOf(setting, lack),
    async takeTurn(turn: Turn): Promise<TurnOutcome> {
      const session = randomUUID();
      const stream = new ClaudeStream(turn);
      const { microUsd } = turn.allowance;
      const command = [
        program,
        ...HEADLESS.split(' '),
        `--session-id=${session}`,
        ...(choice.model ? [`--model=${choice.model}`] : []),
        // Dollars are not in the stream until the end, so the host has to hold that cap.
        ...(microUsd === null ? [] : [`--max-budget-usd=${toUsd(microUsd)}`]),
        ...permissionArguments(setting, turn.scratch, lack === null),
      ] as const;
      const ending = await runHost(CLAUDE, setting, turn, { command, stream });
      const { said, totals, tokens } = stream;
      if (totals && !turn.signal.aborted) return { ending, said, spend: totals };
      const last = totalsAtExit(turn.env, session) ?? totals;
      const spend = { tokens: Math.max(tokens, last?.tokens ?? 0), microUsd: last?.microUsd ?? null, partial: true };
      return { ending, said, spend };
    },
  };
}

function isolationOf(setting: AgentSetting, lack: string | null): Isolation {
  if (lack) {
    const allowed = 'Claude Code may edit the project and run the signed checks, which run its code with your rights';
    const summary = `No sandbox (${lack}): ${allowed}, so its own push or deploy is not blocked.`;
    return { sandboxed: false, outwardBlocked: false, summary };
  }
  const isolation = isolationUnder(CLAUDE, setting.choice);
  const { writes } = readLoosened(setting);
  if (!isolation.sandboxed || writes.length === 0) return isolation;
  return { ...isolation, summary: `${isolation.summary} Its settings allow further writes: ${listOf(writes)}.` };
}
