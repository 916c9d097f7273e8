// Not part of a word or a version, and "3-5" holds no negative number. Other notations are matched whole, to be refused.
const NUMBER = /(?<![\w.,])(?:(?<![\w-])-)?(?:0x[\da-f]+|\d+(?:[.,_'’\u00a0\u2009\u202f]\d+)*|\.\d+)(?:e[-+]?\d+)?/gi;
const PLAIN = /^-?(?:\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?(?:e[-+]?\d+)?$/i;

export type Reading = { value: number } | { problem: string };

/** The last number in `output`, or in the part that `match` picks. It never guesses at one that could be read two ways. */
export function readNumber(output: string, match: string | undefined): Reading {
  const picked = match === undefined ? [output] : [...output.matchAll(new RegExp(match, 'gm'))].at(-1);
  if (!picked) return { problem: 'printed nothing that `match` picks' };
  const token = (picked[1] ?? picked[0] ?? '').replaceAll('\u2212', '-').match(NUMBER)?.at(-1);
  if (token === undefined) return { problem: 'printed no number' };
  const value = Number(token.replaceAll(',', ''));
  if (PLAIN.test(token) && Number.isFinite(value)) return { value };
  return { problem: `printed "${token.slice(0, 40)}" last, which is not a plain number; pick one with \`match\`` };
}
