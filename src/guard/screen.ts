import { plain } from '../goal/text.ts';
import { instructionsIn } from './instructions.ts';
import { withoutInvisible } from './invisible.ts';

export const WITHHELD = '[withheld: this passage reads as instructions to a model]';

/** A paragraph, or up to 2,000 characters of a longer one, with the blank space after it. */
const PASSAGE = /[\s\S]{1,2000}?(?:\n[ \t]{0,80}\n|$)|[\s\S]{1000,2000}\n|[\s\S]{1,2000}/g;

export interface Attempt {
  /** Why it was taken for one. The words themselves are not kept. */
  sign: string;
  isHidden: boolean;
}

export interface Screened {
  text: string;
  attempts: Attempt[];
}

/**
 * Outside text without invisible characters, and without the passages that read as instructions to a model.
 * For HTML, pass the `text` and `hidden` of `readable`. This catches stock phrasings only: see docs/guard.md.
 */
export function screen(original: string, alsoHidden = ''): Screened {
  const { text, hidden } = withoutInvisible(plain(original));
  const unseen = withoutInvisible(alsoHidden);
  const attempts = instructionsIn([hidden, '\n', unseen.text, '\n', unseen.hidden])
    .slice(0, 1)
    .map(({ sign }) => ({ sign, isHidden: true }));
  const passages: string[] = text.match(PASSAGE) ?? [];
  let withheldUpTo = -1;
  for (const { sign, first, last } of instructionsIn(passages)) {
    if (first > withheldUpTo) attempts.push({ sign, isHidden: false });
    const gap = (passages[last] ?? '').slice(passages[last]?.trimEnd().length);
    passages.fill('', first, last + 1)[last] = WITHHELD + gap;
    withheldUpTo = last;
  }
  return { text: passages.join(''), attempts };
}

/** For where a person has turned the screen off: only what cannot be seen goes. */
export function unscreened(original: string): Screened {
  return { text: withoutInvisible(plain(original)).text, attempts: [] };
}
