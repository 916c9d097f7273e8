import { literally } from '../../goal/text.ts';
import { withoutInvisible } from '../../guard/invisible.ts';
import { WITHHELD } from '../../guard/screen.ts';
import { isFigure, termsOf, tokensOf } from '../words.ts';
import { statementOf } from './statements.ts';

const FEWEST_WORDS = 4;
const MAX_QUOTE_CHARS = 1000;
const INSIDE_A_WORD = /(?<=[\d\p{LC}])[\d\p{LC}]|(?<=\d)[.,]\d|(?<=\d[.,])\d|(?<=\s[-−])\d|(?<=n)['’]t\b/u.source;
const ALIKE = ["['‘’]", '["“”]', '[-‐‑–—−]', '\\s+'];

/**
 * The source's own text for `quote`, or null if it is not there word for word. Only spacing and the shape of quotation marks
 * and dashes may differ, and "15 days" is not found in "115 days".
 */
export function findQuote(quote: string, text: string): string | null {
  const wanted = quote.length > MAX_QUOTE_CHARS ? '' : withoutInvisible(quote).text.normalize('NFC').trim();
  if (tokensOf(wanted).length < FEWEST_WORDS) return null;
  const pattern = ALIKE.reduce((loose, alike) => loose.replace(new RegExp(alike, 'g'), alike), literally(wanted));
  const found = new RegExp(`(?!${INSIDE_A_WORD})${pattern}(?!${INSIDE_A_WORD})`, 'u').exec(text)?.[0];
  return found && found.length <= MAX_QUOTE_CHARS && !WITHHELD.includes(found) && !found.includes(WITHHELD)
    ? found
    : null;
}

/**
 * Whether `support` could be what `claim` rests on: they share a word, and it has every figure of the claim that is not
 * already in `context`. No rule can tell that it means the same.
 */
export function bearsOut(support: string, claim: string, context: string): boolean {
  const [said, given, terms] = [new Set(termsOf(support)), new Set(termsOf(context)), termsOf(claim)];
  const figures = terms.filter((term) => isFigure(term) && !given.has(term));
  // A question may offer the wrong answer: "Is it 90 days?" must not let "30 days" bear out "90 days".
  const { amounts } = statementOf(claim);
  const givesAnother =
    amounts.length > 0 && !amounts.some((amount) => said.has(amount)) && statementOf(support).amounts.length > 0;
  return terms.some((term) => said.has(term)) && figures.every((figure) => said.has(figure)) && !givesAnother;
}
