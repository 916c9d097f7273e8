import type { Spend } from '../goal/state/budget.ts';
import type { TurnEnding } from '../goal/state/turn.ts';
import { toMicroUsd } from '../goal/units.ts';
import type { Turn } from './agent.ts';

/** Adds up the calls of a host that reports each one with its price. */
export class CallMeter {
  #tokens = 0;
  #usd: number | null = 0;

  constructor(private readonly turn: Pick<Turn, 'onSpend'>) {}

  add(tokens: number, usd: number): void {
    if (tokens === 0) return;
    this.#tokens += tokens;
    // A host says zero for a model whose price it does not know.
    this.#usd = usd > 0 && this.#usd !== null ? this.#usd + usd : null;
    this.turn.onSpend(this.spend());
  }

  /** Give the turn's two endings, as run and as the host told it, to learn whether a call may be missing. */
  spend(ending?: TurnEnding, told?: TurnEnding | null): Spend {
    const partial = ending?.kind === 'cut' || told === null;
    return {
      tokens: this.#tokens,
      microUsd: this.#usd === null ? null : toMicroUsd(this.#usd),
      ...(partial && { partial }),
    };
  }
}
