import { isFigure, termOf, tokensOf } from '../words.ts';

const IDLE = /^(?:an?|the|do|does)$/i;
const DENIAL = /^(?:not|no|never|cannot)$/i;
const NAMES_A_THING =
  /^(?:version|release|v|step|section|chapter|issue|phase|level|tier|in|since|until|before|after)$/i;

/** A sentence with its amounts and its "not" taken out of it. */
export interface Statement {
  frame: string;
  amounts: string[];
  isDenied: boolean;
}

export function statementOf(sentence: string): Statement {
  const [frame, amounts]: [string[], string[]] = [[], []];
  let isDenied = false;
  const tokens = tokensOf(sentence.replace(/[-−](?<=\s.)(?=\d)/g, ' minus '));
  for (const [at, token] of tokens.entries()) {
    const [term, before] = [termOf(token), tokens[at - 1] ?? ''];
    // The figure in "Node 20" or "in 2019" says what is spoken of.
    const isName = NAMES_A_THING.test(before) || (/^\p{Lu}/u.test(before) && termOf(before) !== null);
    if (DENIAL.test(token)) isDenied = !isDenied;
    else if (term && isFigure(term) && !isName) amounts.push(term);
    else if (term) frame.push(term);
    else if (!IDLE.test(token)) frame.push(token.toLowerCase());
  }
  return { frame: frame.join(' '), amounts, isDenied };
}

/** What can be told with no model: the same words in the same order agree, unless one amount or a "not" differs. */
export function compare(one: Statement, other: Statement): 'agree' | 'contradict' | null {
  if (one.frame !== other.frame || one.amounts.length !== other.amounts.length) return null;
  const differences = one.amounts.filter((amount, at) => amount !== other.amounts[at]).length;
  if (differences === 0) return one.isDenied === other.isDenied ? 'agree' : 'contradict';
  return differences === 1 && !one.isDenied && !other.isDenied ? 'contradict' : null;
}
