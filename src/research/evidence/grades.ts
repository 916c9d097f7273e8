import { count } from '../../goal/text.ts';
import { type Contradiction, type Evidence, type Finding, QUALITIES, type Source } from '../records/record.ts';
import { tokensOf } from '../words.ts';
import type { Claim } from './claims.ts';
import { grouped } from './grouped.ts';
import { isCredible } from './provenance.ts';
import { bearsOut } from './quotes.ts';

/** Two sources that share this many words in a row did not each find them alone. */
const BORROWED_WORDS = 15;

export interface Grounds {
  question: string;
  sources: ReadonlyMap<string, Source>;
  origins: ReadonlyMap<string, string>;
}

/** What stands behind a claim. */
export interface Weight {
  /** Its best source: 3 for primary, down to 0 where no quotation bears the claim out. */
  quality: number;
  /** Credible sources that are independent of each other. */
  voices: number;
  /** Credible sources that were not counted, since they repeat another. */
  echoes: number;
  /** Of its newest voice; empty if none has one. A copy does not make a text newer. */
  date: string;
}

export function weigh({ claim, evidence }: Claim, { question, sources, origins }: Grounds): Weight {
  const bearing = evidence.flatMap(({ source: id, quote }) => {
    const source = sources.get(id);
    return source && bearsOut(quote, claim, `${question} ${source.title}`) ? { ...source, source: id, quote } : [];
  });
  const credible = bearing.filter(isCredible);
  const voices = grouped(credible, (a, b) => origins.get(a.id) === origins.get(b.id) || isBorrowed(a, b));
  const firstDates = voices.map((voice) => voice.flatMap(({ date }) => date ?? []).sort()[0] ?? '');
  return {
    quality: Math.max(0, ...bearing.map(({ quality }) => QUALITIES.length - QUALITIES.indexOf(quality))),
    voices: voices.length,
    echoes: new Set(credible.map(({ id }) => id)).size - voices.length,
    date: firstDates.sort().at(-1) ?? '',
  };
}

function isBorrowed(one: Evidence, other: Evidence): boolean {
  const [words, text] = [tokensOf(one.quote.toLowerCase()), tokensOf(other.quote.toLowerCase()).join(' ')];
  return words.slice(BORROWED_WORDS - 1).some((_, at) => text.includes(words.slice(at, at + BORROWED_WORDS).join(' ')));
}

export function gradeOf({ quality, voices, echoes }: Weight): Pick<Finding, 'grade' | 'why'> {
  const uncounted = echoes > 0 ? `; ${count(echoes, 'more repeats', 'more repeat')} it or shares its publisher` : '';
  if (voices > 1) return { grade: 'high', why: `${voices} independent sources agree${uncounted}` };
  if (voices === 1) return { grade: 'medium', why: `one credible source${uncounted}` };
  return { grade: 'low', why: quality > 0 ? 'only informal sources' : 'no quotation has its words and figures' };
}

/** Positive if the first side wins: by its best source, then by how many agree, and then by date. */
export function settle(one: Weight, other: Weight): { lead: number; settledBy: Contradiction['settledBy'] } {
  const byQuality = one.quality - other.quality || one.voices - other.voices;
  if (byQuality !== 0) return { lead: byQuality, settledBy: 'quality' };
  if (!one.date || !other.date || one.date === other.date) return { lead: 0, settledBy: 'unresolved' };
  return { lead: one.date > other.date ? 1 : -1, settledBy: 'recency' };
}
