import { setTimeout as sleep } from 'node:timers/promises';
import { addSpend, type Caps, METER_NAMES, type Meter, NO_USAGE, type Usage } from '../goal/state/budget.ts';
import { INTERRUPTED, standing } from '../goal/state/standing.ts';
import type { Goal } from './goal.ts';
import type { Admission, Keeper } from './keeper.ts';
import { POLL_MS } from './runner.ts';

const SPENT = ['tokens', 'microUsd'] as const;
/** Time is the clock's, which no goal can use up for another. */
const DIVIDED = ['iterations', ...SPENT] as const;

/** One budget around those of several goals. Each effect reserves its share first, so together they cannot pass it. */
export class SharedBudget implements Keeper {
  /** How many goals are at work, and so may ask for a share. */
  sharers = 1;
  readonly #began = performance.now();
  readonly #held = new Map<string, { share: Caps; seq: number }>();
  /** Unlike usage, it counts the whole share of an effect that nobody measured. */
  readonly #charged = { iterations: 0, tokens: 0, microUsd: 0 };
  #usage = NO_USAGE;

  constructor(readonly caps: Caps) {}

  get usage(): Usage {
    return { ...this.#usage, iterations: this.#charged.iterations, ms: Math.round(performance.now() - this.#began) };
  }

  get msLeft(): number {
    return (this.caps.ms ?? Infinity) - this.usage.ms;
  }

  /** Why nothing more may start, if that is so. */
  get exhaustion(): string | null {
    const meter = this.msLeft <= 0 ? 'ms' : DIVIDED.find((one) => this.#charged[one] >= (this.caps[one] ?? Infinity));
    if (!meter) return null;
    const assumed = this.#usage.unknown.includes(meter) ? ' A turn that reported none counts as its whole share.' : '';
    return `The overall budget is spent: ${METER_NAMES[meter]}.${assumed}`;
  }

  async admit(goal: Goal, signal: AbortSignal): Promise<Admission> {
    for (; !signal.aborted; await sleep(POLL_MS)) {
      // The goal's own budget is not spent, so the next batch may carry on with it.
      if (this.exhaustion) return { ending: standing('ready', 'The last batch ran out of budget.') };
      const share = this.#share();
      if (!share) continue;
      this.#held.set(goal.slug, { share, seq: goal.chain.head().seq });
      return { within: share };
    }
    return { ending: INTERRUPTED };
  }

  async keep({ slug, state, chain }: Goal): Promise<void> {
    const held = this.#held.get(slug);
    if (!held) return;
    const [open] = state.effects;
    // The goal's own budget may have allowed less than its share.
    for (const meter of open ? DIVIDED : []) held.share[meter] &&= open?.reserved[meter] ?? held.share[meter];
    if (open) return;
    this.#held.delete(slug);
    // Research that the agent began during its turn.
    for (const { spend } of chain.since(held.seq, 'repaid')) {
      this.#usage = addSpend(this.#usage, spend);
      for (const meter of SPENT) this.#charged[meter] += spend[meter] ?? 0;
    }
    for (const { result, charged } of chain.since(held.seq, 'turn_finished')) {
      this.#usage = addSpend(this.#usage, result.spend);
      this.#charged.iterations += Number(charged);
      const hasWorked = charged || !['rate_limited', 'failed'].includes(result.ending.kind);
      for (const meter of SPENT) {
        this.#charged[meter] += result.spend[meter] ?? (hasWorked ? (held.share[meter] ?? 0) : 0);
      }
    }
  }

  /** A run that failed in the middle of an effect may have spent all that it held. */
  forfeit(slug: string): void {
    const share = this.#held.get(slug)?.share ?? {};
    for (const meter of DIVIDED) this.#charged[meter] += share[meter] ?? 0;
    this.#held.delete(slug);
  }

  /** An equal part of what is neither spent nor held. Null while others hold it all. */
  #share(): Caps | null {
    const askers = Math.max(1, this.sharers - this.#held.size);
    const share: Caps = this.caps.ms === undefined ? {} : { ms: this.msLeft };
    for (const meter of DIVIDED) {
      const free = (this.caps[meter] ?? Infinity) - this.#charged[meter] - this.#heldOf(meter);
      if (free <= 0) return null;
      if (free < Infinity) share[meter] = Math.ceil(free / askers);
    }
    return { ...share, iterations: 1 };
  }

  #heldOf(meter: Meter): number {
    return [...this.#held.values()].reduce((sum, { share }) => sum + (share[meter] ?? 0), 0);
  }
}
