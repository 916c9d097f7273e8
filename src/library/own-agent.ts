import type { OwnAgent } from '../agents/agent.ts';
import { Refusal } from '../goal/refusal.ts';
import { toMicroUsd, toUsd } from '../goal/units.ts';
import type { Agent } from './api.ts';

/** Puts a turn in the library's own terms, which stay the same when the runtime's change. */
export function ownAgentOf(agent: Agent): OwnAgent {
  return async ({ briefing, env, allowance: { ms, tokens, microUsd }, signal, onSpend }, root) => {
    const report = await agent({
      briefing,
      root,
      phase: env.GOALSEAL_PHASE ?? 'act',
      allowance: { seconds: ms / 1000, tokens, usd: microUsd === null ? null : toUsd(microUsd) },
      signal,
      spent: (total) =>
        onSpend({ tokens: amountOf(total.tokens, Math.ceil), microUsd: amountOf(total.usd, toMicroUsd) }),
    });
    if (!report || typeof report !== 'object') return undefined;
    const { document, ...rest } = report;
    return { ...document, ...rest };
  };
}

function amountOf(amount: number | undefined, toWhole: (amount: number) => number): number | null {
  if (amount === undefined) return null;
  if (Number.isFinite(amount) && amount >= 0) return toWhole(amount);
  throw new Refusal('bad_input', `${amount} is not an amount that was spent.`, 'Give a number from 0 up.');
}
