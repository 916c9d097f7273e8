import * as z from 'zod/mini';
import type { Library } from '../reading/library.ts';
import type { Evidence, ResearchRecord } from '../records/record.ts';
import { findQuote } from './quotes.ts';

const MOST_QUOTES = 8;
const MOST_CLAIMS = 150;

const proposalSchema = z.object({
  claim: z.string(),
  evidence: z.array(z.object({ source: z.string(), quote: z.string() })),
});

/** A proposal whose quotations were all found. */
export interface Claim {
  claim: string;
  evidence: Evidence[];
}

/** The door between what is proposed and what is kept: every claim of every surface comes through `admit`. */
export class Claims {
  readonly kept: Claim[] = [];
  readonly dropped: ResearchRecord['dropped'] = { findings: 0, quotations: 0 };

  constructor(private readonly library: Library) {}

  /** Null if the proposal is malformed, or none of its quotations is in the source that it names. */
  admit(proposal: unknown): Claim | null {
    if (this.kept.length + this.dropped.findings >= MOST_CLAIMS) {
      this.library.note(`Findings past the first ${MOST_CLAIMS} were dropped unread.`);
      this.dropped.findings++;
      return null;
    }
    const { claim = '', evidence: offered = [] } = proposalSchema.safeParse(proposal).data ?? {};
    const found = offered.slice(0, MOST_QUOTES).flatMap(({ source, quote: offer }) => {
      const quote = findQuote(offer, this.library.sources.get(source)?.text ?? '');
      return quote ? { source, quote } : [];
    });
    this.dropped.quotations += Math.min(offered.length, MOST_QUOTES) - found.length;
    const kept = { claim: this.library.storable(claim), evidence: found };
    if (kept.claim && found.length > 0) {
      this.kept.push(kept);
      return kept;
    }
    this.dropped.findings++;
    return null;
  }
}
