import { kindOf, type Source } from '../goal/contract/sources.ts';
import { messageOf } from '../goal/refusal.ts';
import type { Gap, Reading, Sighting } from '../goal/state/signal.ts';
import { byteLength, count, firstBytes, lastBytes, oneLine } from '../goal/text.ts';
import { formatCount } from '../goal/units.ts';
import { digestOf } from '../ledger/digest.ts';
import { Sieve } from './sieve.ts';

export const MAX_TEXT_BYTES = 64 * 1024;
const MAX_SOURCE_BYTES = 32 * 1024 * 1024;
const MAX_GAPS = 10;

/** Something seen, as its source gave it. */
export interface Found {
  key: string;
  aliases?: string[];
  where: string;
  title: string;
  text: string;
  /** Text that a person would not have seen. It is never kept. */
  hidden?: string;
  time?: number | string | null;
  /** A digest of the whole, where `text` is not all of it. */
  whole?: string;
}

/** What one source showed. Everything passes through here, so every kind of source gets the same caps and care. */
export class Findings {
  readonly readings: Reading[] = [];
  readonly #problems: string[] = [];
  readonly #prefix: string;
  #failure: string | undefined;
  #bytes = 0;

  constructor(
    private readonly source: Source,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.#prefix = nameFor(kindOf(source).target).slice(0, 8);
  }

  get gaps(): Gap[] {
    const more = this.#problems.length - MAX_GAPS;
    return [this.#failure, ...this.#problems.slice(0, MAX_GAPS), more > 0 && `and ${count(more, 'more problem')}`]
      .filter((problem) => typeof problem === 'string')
      .map((problem) => ({ source: this.source.id, problem: oneLine(new Sieve(this.env, true).pass(problem), 500) }));
  }

  item(found: Found): void {
    this.#add('item', found);
  }

  state(found: Found): void {
    this.#add('state', { aliases: [found.key], ...found });
  }

  listing(keys: string[]): void {
    this.readings.push({
      kind: 'listing',
      source: this.source.id,
      prefix: this.#prefix,
      keys: keys.map((key) => this.#prefix + nameFor(key)),
    });
  }

  gap(problem: string): void {
    this.#problems.push(problem);
  }

  /** Why the reading ended early. It comes first among the gaps. */
  fail(problem: string): void {
    this.#failure = problem;
  }

  /** Reads the first `limit` things in turn. One that fails spoils only itself. */
  async each<Thing extends { where: string }>(
    things: readonly Thing[],
    { limit, signal }: { limit: number; signal: AbortSignal },
    read: (thing: Thing) => void | Promise<void>,
  ): Promise<void> {
    if (things.length > limit) this.gap(`there are more than the ${formatCount(limit)} read; raise its \`limit\``);
    for (const [index, thing] of things.slice(0, limit).entries()) {
      // Parsing holds the thread, and timers and other sources need their turn.
      if (index % 50 === 49) await new Promise(setImmediate);
      signal.throwIfAborted();
      if (this.#bytes > MAX_SOURCE_BYTES)
        throw new Error(`it gave over 32 MiB of text, so reading ended at ${thing.where}`);
      try {
        await read(thing);
      } catch (error) {
        signal.throwIfAborted();
        this.gap(`${thing.where} was skipped: ${messageOf(error)}`);
      }
    }
  }

  #add(kind: Sighting['kind'], found: Found): void {
    // A person's own answer is meant to instruct.
    const sieve = new Sieve(this.env, this.source.screen !== false && this.source.ask === undefined);
    const where = oneLine(sieve.pass(found.where), 1000);
    const title = oneLine(sieve.pass(found.title), 300) || where;
    const full = sieve.pass(found.text, found.hidden).trim();
    const { redacted, withheld } = sieve;
    if (withheld > 0) this.gap(`${where}: ${count(withheld, 'injection attempt')} withheld`);
    const isCut = byteLength(full) > MAX_TEXT_BYTES;
    const half = MAX_TEXT_BYTES / 2 - 32;
    const text = isCut ? `${firstBytes(full, half)}\n[the middle is left out]\n${lastBytes(full, half)}` : full;
    if (isCut) this.gap(`${where} is over 64 KiB long, so only its start and end were kept`);
    this.#bytes += text.length;
    this.readings.push({
      kind,
      source: this.source.id,
      key: (kind === 'state' ? this.#prefix : '') + nameFor(found.key),
      aliases: (found.aliases ?? []).map(nameFor),
      where,
      title,
      text,
      time: timeOf(found.time),
      guarded: { redacted, withheld },
      digest: digestOf(`${title}\n${full}\n${found.whole ?? ''}`),
    });
  }
}

/** Keys come from outside: they may be huge, or hold a secret. */
function nameFor(key: string): string {
  return digestOf(key).slice(0, 32);
}

export function timeOf(time: Found['time']): number | null {
  // A time without a zone is read as UTC, so that it is the same on every machine.
  const zoned =
    typeof time === 'string'
      ? time
          .trim()
          .replace(/^(\d{4}-\d\d-\d\d)[T ]([\d:.]+)$/, '$1T$2Z')
          .replace(/ \d{4},? \d\d?:\d\d(?::\d\d)?$/, '$& GMT')
      : time;
  const millis = new Date(zoned ?? Number.NaN).getTime();
  return Number.isNaN(millis) ? null : millis;
}
