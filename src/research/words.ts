import { spaced } from '../tools/memory/search-cache.ts';

const FILLER = new Set(
  `a about an and are as at be been by can could did do does for from had has have how i if in into is it its of on or our
  should so than that the their them there these they this to us was we were what when where which who why will with would
  you your`.split(/\s+/),
);

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const TOKEN = /\d+(?:[.,]\d+)*|\p{L}[\p{L}\p{M}]*/gu;

/** Words and figures as they are written. A name in camel case gives its parts. */
export function tokensOf(text: string): string[] {
  return spaced(text.replace(/n['’]t\b/g, ' not').replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).match(TOKEN) ?? [];
}

/** One spelling for "Retries" and "retry", or "1,000" and "1000". Null for a word that says nothing. */
export function termOf(token: string): string | null {
  const word = token.toLowerCase();
  if (isFigure(word)) return word.replace(/,(?=\d{3}\b)/g, '');
  if (NUMBER_WORDS.includes(word)) return String(NUMBER_WORDS.indexOf(word));
  if (FILLER.has(word)) return null;
  return word.replace(/(?<=...)(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$/, '');
}

export function termsOf(text: string): string[] {
  return tokensOf(text).flatMap((token) => termOf(token) ?? []);
}

export function isFigure(term: string): boolean {
  return /^\d/.test(term);
}
