import { WITHHELD } from '../../guard/screen.ts';
import type { Source } from '../records/record.ts';
import { termsOf } from '../words.ts';

/** Up to 700 characters of a paragraph, ending at a sentence, a line or a word where it can. */
const PIECE = /[\s\S]{1,700}$|[\s\S]{200,699}(?:[.!?。]\s|\n)|[\s\S]{200,699}\s|[\s\S]{1,700}/gu;
const SENTENCE_END = /(?<=[.!?])\s+(?=\p{Lu})|(?<=。)|\n(?=\s*(?:[-*|]|\d+\.) )/u;
const MOST_FROM_A_SOURCE = 3;
const FEWEST_TERMS = 3;
const [SATURATION, LENGTH_WEIGHT] = [1.2, 0.5];

export interface Passage {
  source: Source;
  text: string;
  terms: string[];
}

export function isProse(path: string): boolean {
  return /\.(?:mdx?|markdown|rst|txt|adoc|html?)$/i.test(path);
}

export function passagesOf(source: Source): Passage[] {
  return source.text
    .replaceAll(WITHHELD, '\n\n')
    .split(/\n[ \t]*\n/)
    .flatMap((paragraph) => paragraph.trim().match(PIECE) ?? [])
    .map((text) => ({ source, text: text.trim(), terms: termsOf(text) }))
    .filter(({ text, terms }) => terms.length >= FEWEST_TERMS && !/^#+ .*$/.test(text));
}

/** BM25. Each text has a length, and a row of how often it holds each word of the question. */
export function relevance(counts: readonly number[][], lengths: readonly number[]): number[] {
  const rarity = (counts[0] ?? []).map((_, word) => {
    const holders = counts.filter((row) => row[word]).length;
    return Math.log(1 + (counts.length - holders + 0.5) / (holders + 0.5));
  });
  const usual = lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
  return counts.map((row, at) => {
    const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * (lengths[at] ?? 0)) / usual);
    return row.reduce((sum, times, word) => sum + ((rarity[word] ?? 0) * times) / (times + damping), 0);
  });
}

/** The best passages, among those that hold a third of the question's words, and two if it has as many. */
export function bestPassages(passages: readonly Passage[], question: string, most: number): Passage[] {
  const wanted = [...new Set(termsOf(question))];
  const counts = passages.map(({ terms }) => wanted.map((word) => terms.filter((term) => term === word).length));
  const scores = relevance(
    counts,
    passages.map(({ terms }) => terms.length),
  );
  const enough = Math.min(4, Math.max(Math.ceil(wanted.length / 3), wanted.length > 2 ? 2 : 1));
  const scored = passages.flatMap((passage, at) =>
    (counts[at] ?? []).filter(Boolean).length < enough ? [] : { passage, score: scores[at] ?? 0 },
  );
  const taken = new Map<Source, number>();
  return scored
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage)
    .filter(({ source }) => (taken.set(source, (taken.get(source) ?? 0) + 1).get(source) ?? 0) <= MOST_FROM_A_SOURCE)
    .slice(0, most);
}

/** The sentence of a passage, or the line of code, that has most of the question's words. */
export function keySentence({ text, source }: Passage, question: string): string {
  const wanted = new Set(termsOf(question));
  const shared = (sentence: string): number => new Set(termsOf(sentence).filter((term) => wanted.has(term))).size;
  const isCode = source.kind === 'code' && !isProse(source.place);
  const sentences = isCode
    ? text.split('\n').map((line) => line.replace(/^\s*(?:\/\*+|\/\/+|[*#])|\*\/$/g, ''))
    : text.split(SENTENCE_END);
  return sentences.reduce((best, sentence) => (shared(sentence) > shared(best) ? sentence : best));
}
