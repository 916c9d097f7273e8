import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Call, type ChosenAgent, callAgent } from '../../agents/call.ts';
import type { Spend } from '../../goal/state/budget.ts';
import type { TurnResult } from '../../goal/state/turn.ts';
import { oneLine } from '../../goal/text.ts';
import { getText } from '../../ledger/blobs.ts';
import { inScratchFolder } from '../../workspace/scratch-folder.ts';
import { asSigned } from '../actions/as-signed.ts';
import { commandsOf, isDisputed } from '../actions/signed-scripts.ts';
import { getGitTraceEnv } from '../attribution/git-trace.ts';
import { ToolRecorder } from '../attribution/tool-recorder.ts';
import { effect, type Purpose } from '../effect.ts';
import { sealOf } from '../proof/stored-seal.ts';
import type { Run } from '../runner.ts';
import { type BriefingInput, brief } from './briefing.ts';

export type Prompt = Pick<BriefingInput, 'template' | 'context' | 'maxBytes'>;

/** One fresh session of an agent. `report` is the JSON that it left, if any. Null if the gate held it back. */
export async function consult(
  run: Run,
  chosen: ChosenAgent,
  purpose: Purpose,
  prompt: Prompt,
): Promise<{ result: TurnResult; report: unknown } | null> {
  const { goal, runner, watch } = run;
  // A judge that the contract names must not be one that the agent has rewritten.
  const signed = commandsOf(goal.contract).filter(({ run: command }) => command === chosen.choice.command);
  if (await isDisputed(run, signed)) return null;
  return inScratchFolder(async (scratch) => {
    const { text: briefing, files } = brief({
      ...prompt,
      state: goal.state,
      contract: goal.contract,
      protectedFiles: sealOf(goal).described,
      outputOf: (digest: string): string => getText(goal.database, digest),
      pathOf: (name: string): string => join(scratch, name),
    });
    for (const [name, content] of Object.entries(files)) writeFileSync(join(scratch, name), content);

    let report: unknown;
    // A sandboxed agent can write only to its scratch directory.
    const gitTrace = join(scratch, 'git-trace.json');
    const result = await effect(run, { ...purpose, gitTrace }, briefing, async ({ reserved, snapshot }, timeUp) => {
      const tools = new ToolRecorder(goal);
      const call: Call = {
        briefing,
        scratch,
        env: { ...goal.env, ...getGitTraceEnv(gitTrace) },
        tools,
        goal: goal.slug,
        phase: purpose.phase ?? 'act',
        allowance: reserved,
        signal: AbortSignal.any([runner.signal, timeUp]),
        onActivity: (text: string): void => watch({ type: 'activity', text: oneLine(text, 200) }),
        onSpend(spend: Spend): void {
          runner.spend = spend;
          watch({ type: 'spend', spend });
        },
      };
      const { ending, spend, said, request, json } = await asSigned(goal, signed, snapshot, () =>
        callAgent(chosen, call),
      ).finally(() => tools.close());
      report = json;
      // A document that cannot be read is sent back. From act, it may have been a plea to stop.
      return { ending, spend, said, request: purpose.phase && json === undefined ? null : request };
    });
    return result && { result, report };
  });
}
