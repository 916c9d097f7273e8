import { firstBytes, oneLine } from '../../goal/text.ts';
import { findIdNumbers } from '../../guard/personal.ts';
import { guardOptions, refusalOf } from '../../guard/refuse.ts';
import { screen, unscreened } from '../../guard/screen.ts';
import { blankOut } from '../../guard/secrets.ts';
import type { Database } from '../../ledger/database.ts';
import { digestOf } from '../../ledger/digest.ts';
import { redacted } from '../../ledger/guard.ts';
import { tally } from '../../ledger/guard-counts.ts';
import { qualityOf } from '../evidence/provenance.ts';
import type { Injection, Source } from '../records/record.ts';

export const MAX_SOURCE_BYTES = 256 * 1024;
const MAX_SENTENCE_BYTES = 700;
const MOST_LIMITS = 40;

/** Text as it was found. An earlier record's source keeps the id, time and quality that it is given. */
export interface Reading
  extends Pick<Source, 'kind' | 'place' | 'text'>,
    Partial<Pick<Source, 'id' | 'title' | 'date' | 'readAt' | 'quality'>> {
  hidden?: string;
}

export interface LibrarySetting {
  database: Database;
  env: NodeJS.ProcessEnv;
  /** Hosts that count as primary sources. */
  trusted: readonly string[];
  /** False only where a person has turned the screen off. */
  screens: boolean;
}

/** All that a run has read. Nothing is quoted, shown to a model or stored unless it came in through here. */
export class Library {
  /** By id, which is how a model cites a source: its place, unless it comes from an earlier record. */
  readonly sources = new Map<string, Source>();
  readonly injections: Injection[] = [];
  /** What could not be read, or not in full. */
  readonly limits = new Set<string>();

  constructor(readonly setting: LibrarySetting) {}

  /** A place is read once in a run, so that a quotation which was found stays found. */
  add(reading: Reading): Source {
    const place = this.#blanked(oneLine(reading.place, 2000));
    const { kind, id = place, date = null, readAt = new Date().toISOString() } = reading;
    const known = this.sources.get(id);
    if (known) return known;
    const attempts = this.injections.length;
    // A secret that is cut in two would no longer be known for one.
    const whole = this.clean(reading.text.slice(0, MAX_SOURCE_BYTES * 2).normalize('NFC'), place, reading.hidden);
    const text = firstBytes(whole, MAX_SOURCE_BYTES);
    if (text.length < whole.length) this.note(`Only the first 256 KiB of ${place} were read.`);
    const title = oneLine(this.clean(oneLine(reading.title ?? '', 2000), place), 200);
    const isHostile = kind === 'web' && this.injections.length > attempts;
    const quality = isHostile ? 'informal' : (reading.quality ?? qualityOf(reading, this.setting.trusted));
    const source = { id, kind, place, title, date, readAt, quality, digest: digestOf(text), text };
    this.sources.set(id, source);
    return source;
  }

  /** Outside text, screened, and without secrets or ID numbers. */
  clean(original: string, place: string, hidden = ''): string {
    if (!this.setting.screens) return this.#blanked(unscreened(original).text);
    const { text, attempts } = screen(original, hidden);
    this.injections.push(...attempts.slice(0, 5).map((attempt) => ({ place: this.#blanked(place), ...attempt })));
    tally(this.setting.database, { withheld: attempts.length });
    return this.#blanked(text);
  }

  /** A model's own sentence, fit to be stored. Empty if it holds what the guard or the screen keeps out. */
  storable(sentence: unknown): string {
    if (typeof sentence !== 'string') return '';
    const { env, screens } = this.setting;
    const start = sentence.slice(0, MAX_SENTENCE_BYTES * 8);
    const { text, attempts } = screens ? screen(start) : unscreened(start);
    const isKeptOut = attempts.length > 0 || refusalOf(text, { what: 'It', personal: true }, env);
    return isKeptOut ? '' : oneLine(text, MAX_SENTENCE_BYTES);
  }

  note(limit: string): void {
    if (this.limits.size < MOST_LIMITS) this.limits.add(oneLine(this.#blanked(limit), 400));
  }

  #blanked(text: string): string {
    const { database, env } = this.setting;
    const safe = redacted(database, text, env);
    return guardOptions(env).personal ? blankOut(safe, findIdNumbers(safe)) : safe;
  }
}
