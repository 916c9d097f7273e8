import { Refusal } from '../../goal/refusal.ts';
import { readable } from '../../guard/html.ts';
import { withoutInvisible } from '../../guard/invisible.ts';
import { findIdNumbers } from '../../guard/personal.ts';
import { type GuardOptions, guardOptions, type Spot, spotsOf } from '../../guard/refuse.ts';
import { type Attempt, screen } from '../../guard/screen.ts';
import { Database } from '../../ledger/database.ts';
import { type GuardCounts, guardCounts, NO_COUNTS } from '../../ledger/guard-counts.ts';
import { findKnownSecrets } from '../../ledger/redaction.ts';
import type { Project } from '../project.ts';

const MAX_LENGTH = 16_000_000;

export interface Scan {
  clean: boolean;
  secrets: Spot[];
  idNumbers: Spot[];
  injections: Attempt[];
}

export interface GuardStatus extends GuardOptions {
  counts: GuardCounts;
}

/** What the guard would find in `text`, whatever its options. Nothing is stored or counted. */
export function guardScan({ caller }: Project, text: string): Scan {
  if (text.length > MAX_LENGTH) {
    throw new Refusal('bad_input', 'That text is over 16 million characters long.', 'Scan it in parts.');
  }
  const seen = withoutInvisible(text).text;
  const secrets = spotsOf(seen, findKnownSecrets(seen, caller.env));
  const idNumbers = spotsOf(seen, findIdNumbers(seen));
  const injections = injectionsIn(text);
  return { clean: secrets.length + idNumbers.length + injections.length === 0, secrets, idNumbers, injections };
}

export function guardStatus(project: Project): GuardStatus {
  const counts = Database.exists(project.home) ? guardCounts(project.database) : NO_COUNTS;
  return { ...guardOptions(project.caller.env), counts };
}

/** Nothing says whether the text is HTML, so it is read both ways. */
function injectionsIn(text: string): Attempt[] {
  const asText = screen(text).attempts;
  try {
    const page = readable(text);
    const asPage = screen(page.text, page.hidden).attempts;
    return asPage.length >= asText.length ? asPage : asText;
  } catch {
    return asText; // Nested too deeply to be a page.
  }
}
