import { Refusal } from '../../goal/refusal.ts';
import type { Budget } from '../../goal/state/budget.ts';
import type { TurnEnding } from '../../goal/state/turn.ts';
import { recordSecrets } from '../../ledger/secret-digests.ts';
import { findEnvDirectories, readEnvFiles } from '../../workspace/env-files.ts';
import type { Agent, AgentSetting, Turn, TurnOutcome } from '../agent.ts';
import { lead } from './lead.ts';
import { type Model, openModel } from './model.ts';
import { observeToolbox } from './observed-toolbox.ts';
import { overridesFile } from './prices.ts';
import { SecretPlaceholders } from './secret-placeholders.ts';
import { isolationOf, sandboxFor } from './surroundings.ts';
import { TurnOver } from './turn-over.ts';
import { Wallet } from './wallet.ts';

// The library would print its notes on a model's settings into the middle of the live view, or of JSON output.
globalThis.AI_SDK_LOG_WARNINGS = false;

/** goalseal's own agent: a model behind an API, with tools that run in this process. */
export async function apiAgent(setting: AgentSetting): Promise<Agent> {
  const { choice, budget, toolboxFor } = setting;
  if (!toolboxFor) throw new Error('The built-in agent was handed no tools.');
  const model = await openModel(choice.model ?? '', setting);
  if (budget) insistOnCap(budget, model, setting);
  const sandbox = sandboxFor(setting);
  return {
    cannotMeter: model.microUsdOf ? [] : ['microUsd'],
    isolation: isolationOf(choice),
    async takeTurn(turn: Turn): Promise<TurnOutcome> {
      const wallet = new Wallet(turn.allowance, turn.onSpend);
      const end = (ending: TurnEnding, said = ''): TurnOutcome => {
        const { spend } = wallet;
        return { ending, said, spend: model.microUsdOf ? spend : { ...spend, microUsd: null } };
      };
      try {
        insistOnCap(turn.allowance, model, setting);
        const toolbox = observeToolbox(await toolboxFor(turn.env), turn.tools);
        // A drafting turn has no goal that would have recorded these.
        recordSecrets(setting.home, findEnvDirectories(setting.root).flatMap(readEnvFiles));
        const placeholders = new SecretPlaceholders(turn.env);
        const said = await lead({ setting, turn, model, sandbox, wallet, toolbox, placeholders });
        return end({ kind: 'finished' }, said);
      } catch (error) {
        if (turn.signal.aborted) return end({ kind: 'cut' });
        if (error instanceof TurnOver) return end(error.ending);
        if (error instanceof Refusal) return end({ kind: 'failed', message: `${error.message} ${error.next}` });
        throw error;
      }
    },
  };
}

function insistOnCap({ tokens, microUsd }: Budget, model: Model, { home }: AgentSetting): void {
  if (tokens === null && microUsd === null) {
    throw new Refusal(
      'bad_input',
      'The built-in agent spends your API key, so it needs a cap on tokens or dollars.',
      "Give --usd or --tokens to `start`, or put usd or tokens in the goal's budget and sign it again.",
    );
  }
  if (microUsd === null || model.microUsdOf) return;
  throw new Refusal(
    'bad_input',
    `No price is known for ${model.id}, so a cap on dollars could not be held.`,
    `Cap tokens in its place, or add this line to ${overridesFile(home)}, with its dollars per million tokens: ` +
      `${model.id}: { usd: { input: 1, output: 5 } }`,
  );
}
