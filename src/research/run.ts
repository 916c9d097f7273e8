import { randomBytes } from 'node:crypto';
import { killed } from '../goal/machine/conclude.ts';
import { messageOf } from '../goal/refusal.ts';
import {
  addSpend,
  type Budget,
  describeUse,
  METER_NAMES,
  NO_USAGE,
  remaining,
  type Spend,
  spentMeter,
  type Usage,
} from '../goal/state/budget.ts';
import { formatDuration, toUsd } from '../goal/units.ts';
import type { Database } from '../ledger/database.ts';
import { addRun, dropRun, type RunEntry, renewRun, stopOf } from '../ledger/research-runs.ts';
import { OWN_MARK, ownIdentity } from '../process/identity.ts';
import { folderIdentity, readKillSwitch } from '../workspace/project.ts';
import type { Cost } from './records/record.ts';

const POLL_MS = 100;
const BEAT_MS = 1000;

/** The goal whose budget a run's cap lies in. */
export interface Sponsor {
  slug: string;
  /** Returns what it could spare of `cap`. */
  lend(id: string, cap: Budget): Budget;
  repay(id: string, spend: Spend, ms: number): void;
}

export interface RunSetting extends Pick<RunEntry, 'id' | 'kind'> {
  sponsor: Sponsor | null;
  database: Database;
  root: string;
  /** Its iterations are calls of a model. */
  cap: Budget;
  /** Aborting it stops the run, with its reason as the cause. */
  interrupt?: AbortSignal;
}

/** An id that sorts by time, and says nothing of the question. */
export function newId(): string {
  const time = new Date().toISOString().replace(/[-:.Z]/g, '');
  return `${time.slice(0, 8)}-${time.slice(9)}-${randomBytes(2).toString('hex')}`;
}

/** Keeps a run's heartbeat, clock and spending, and watches for a stop. */
export class Run {
  /** What was left undone, for a cap or a stop. */
  readonly skipped: string[] = [];
  /** Why nothing more may be begun, once that is so. */
  cutBy: string | null = null;
  /** What the open call has spent so far. It goes out with each heartbeat, so a crash cannot hide it. */
  open: Spend | null = null;
  #settled = NO_USAGE;
  #beatAt = performance.now();
  readonly #began = performance.now();
  readonly #stop = new AbortController();
  readonly #entry: RunEntry;
  readonly #cap: Budget;
  readonly #poll: NodeJS.Timeout;

  constructor(readonly setting: RunSetting) {
    const { id, kind, sponsor, database, root, cap } = setting;
    const holder = { mark: OWN_MARK, ...ownIdentity() };
    this.#entry = { id, kind, goal: sponsor?.slug ?? null, startedAt: Date.now(), holder, beat: this.#beat() };
    this.#cap = database.transaction(() => {
      addRun(database, folderIdentity(root) ?? '', this.#entry);
      return sponsor?.lend(id, cap) ?? cap;
    });
    this.#poll = setInterval(() => this.#look(), POLL_MS);
  }

  /** Aborted on a stop, or when the time is up. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get usage(): Usage {
    return { ...this.#settled, ms: Math.floor(performance.now() - this.#began) };
  }

  get left(): Budget {
    return remaining(this.#cap, this.usage);
  }

  /** All that it has spent, the open call included. */
  get spend(): Spend {
    const { tokens, microUsd, unknown } = this.open
      ? addSpend(this.#settled, { ...this.open, partial: true })
      : this.#settled;
    const known = (sum: number, meter: 'tokens' | 'microUsd'): number | null =>
      sum === 0 && unknown.includes(meter) ? null : sum;
    const spend = { tokens: known(tokens, 'tokens'), microUsd: known(microUsd, 'microUsd') };
    return { ...spend, partial: unknown.some((meter) => this.#settled[meter] > 0) || this.open !== null };
  }

  get cost(): Cost {
    const { tokens, microUsd, partial = false } = this.spend;
    const { iterations, ms } = this.usage;
    return { calls: iterations, seconds: ms / 1000, tokens, usd: microUsd === null ? null : toUsd(microUsd), partial };
  }

  /** The gate before each piece of work. If it is shut, `work` is listed as skipped. */
  mayBegin(work: string): boolean {
    this.#look();
    if (this.cutBy) this.skipped.push(work);
    return !this.cutBy;
  }

  /** Shuts the gate if there is nothing left to pay a model with. */
  heedCap(): void {
    const meter = spentMeter(this.left);
    if (!meter) return;
    const name = meter === 'iterations' ? 'model calls' : METER_NAMES[meter];
    this.cutBy ??= `The cap is reached: ${name} ${describeUse(meter, this.#cap, this.usage)}.`;
  }

  charge(spend: Spend): void {
    this.#settled = { ...addSpend(this.#settled, spend), iterations: this.#settled.iterations + 1 };
    this.open = null;
    this.beat();
  }

  beat(): void {
    this.#beatAt = performance.now();
    renewRun(this.setting.database, { ...this.#entry, beat: this.#beat() });
  }

  end(): void {
    clearInterval(this.#poll);
    this.#stop.abort();
    const { database, id, sponsor } = this.setting;
    database.transaction(() => {
      sponsor?.repay(id, this.spend, this.usage.ms);
      dropRun(database, id);
    });
  }

  #beat(): RunEntry['beat'] {
    return { at: Date.now(), unbookedMs: this.usage.ms, spend: this.spend };
  }

  #look(): void {
    const { database, root, id, interrupt } = this.setting;
    let cause: string | null;
    try {
      cause = interrupt?.aborted
        ? String(interrupt.reason)
        : (killed(readKillSwitch(root))?.detail ?? stopOf(database, id));
      if (performance.now() - this.#beatAt >= BEAT_MS) this.beat();
    } catch (error) {
      cause = messageOf(error); // Work must not go on where a stop could not be seen.
    }
    if (this.left.ms === 0) cause ??= `The cap is reached: time ${formatDuration(this.#cap.ms)}.`;
    if (!cause) return;
    this.cutBy ??= cause;
    this.#stop.abort();
  }
}
