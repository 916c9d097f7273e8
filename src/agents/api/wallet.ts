import { type Budget, formatAmount, METER_NAMES, type Spend } from '../../goal/state/budget.ts';
import type { CallUsage, Terms } from './prices.ts';
import { TurnOver } from './turn-over.ts';

/** With less room than this for its answer, a call is not worth making. */
const LEAST_OUTPUT_TOKENS = 1024;
const CAPS = ['tokens', 'microUsd'] as const;

type Amount = Record<(typeof CAPS)[number], number>;

/** The most that one call can cost, set aside until the call ends. */
export interface Hold {
  maxOutputTokens: number;
  /** `unbilled` is for a call that the provider refused. With `unknown`, all that was held stays out of reach. */
  settle(usage: CallUsage | 'unbilled' | 'unknown'): void;
}

/** One turn's allowance, which the agent and its sub-agents share. It pays for a call before the call is made. */
export class Wallet {
  readonly #spent: Amount = { tokens: 0, microUsd: 0 };
  readonly #held: Amount = { tokens: 0, microUsd: 0 };
  readonly #calls = new Set<Promise<void>>();
  #unpriced = false;
  #partial = false;

  constructor(
    private readonly caps: Pick<Budget, keyof Amount>,
    private readonly onSpend: (spend: Spend) => void,
  ) {}

  get spend(): Spend {
    const microUsd = this.#unpriced ? null : Math.round(this.#spent.microUsd);
    return { tokens: this.#spent.tokens, microUsd, ...(this.#partial && { partial: true }) };
  }

  /** Near a cap it first waits for the calls under way, which will cost less than they hold, and then shortens the answer. */
  async hold(model: Terms, mostInput: number): Promise<Hold> {
    const overrun = (output: number): keyof Amount | undefined => {
      const most = worstCase(model, mostInput, output);
      return CAPS.find((cap) => most[cap] > this.#left(cap));
    };
    let output = model.maxOutputTokens;
    while (overrun(output) && this.#calls.size > 0) await Promise.race(this.#calls);
    const least = Math.min(output, LEAST_OUTPUT_TOKENS);
    const cap = overrun(least);
    if (cap) {
      const [most, left] = [Math.ceil(worstCase(model, mostInput, least)[cap]), Math.floor(this.#left(cap))];
      const amounts = `${formatAmount(cap, most)}, and ${formatAmount(cap, Math.max(0, left))} is left`;
      const message = `The next model call could pass the cap on ${METER_NAMES[cap]}: it may take ${amounts}.`;
      throw new TurnOver({ kind: 'failed', message, overBudget: true });
    }
    while (overrun(output)) output = Math.max(least, Math.floor(output * 0.9));
    return this.#setAside(model, worstCase(model, mostInput, output), output);
  }

  #left(cap: keyof Amount): number {
    return (this.caps[cap] ?? Infinity) - this.#spent[cap] - this.#held[cap];
  }

  #setAside(model: Terms, most: Amount, maxOutputTokens: number): Hold {
    let end = (): void => {};
    const call = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#calls.add(call);
    for (const cap of CAPS) this.#held[cap] += most[cap];
    const settle: Hold['settle'] = (usage) => {
      this.#calls.delete(call);
      end();
      if (usage === 'unknown') this.#partial = true;
      else for (const cap of CAPS) this.#held[cap] -= most[cap];
      if (typeof usage === 'string') return;
      this.#spent.tokens += usage.input + usage.output;
      this.#spent.microUsd += model.microUsdOf?.(usage) ?? 0;
      this.#unpriced ||= model.microUsdOf === null;
      this.onSpend(this.spend);
    };
    return { maxOutputTokens, settle };
  }
}

/** Nothing comes from a cache, and all of it may be written to one, which can cost more than plain input. */
function worstCase({ microUsdOf }: Terms, input: number, output: number): Amount {
  const prices = [0, input].map((cacheWrite) => microUsdOf?.({ input, cacheRead: 0, cacheWrite, output }) ?? 0);
  return { tokens: input + output, microUsd: Math.max(...prices) };
}
