import * as z from 'zod/mini';
import { fill, tagged } from '../goal/markup.ts';
import { count } from '../goal/text.ts';
import { type Desk, limitsOf } from './desk.ts';
import type { Claim, Claims } from './evidence/claims.ts';
import { type CrossCheck, crossCheck, type Links } from './evidence/cross-check.ts';
import { originsOf } from './evidence/provenance.ts';
import { bearsOut } from './evidence/quotes.ts';
import { listAt, type Model } from './model.ts';
import SYNTHESIZE from './prompts/synthesize.md';
import type { Library } from './reading/library.ts';
import type { ResearchRecord, Source } from './records/record.ts';

const MOST_SENTENCES = 5;
const sentenceSchema = z.object({ text: z.string(), claims: z.array(z.int()) });

/** A record that is not stored yet, with the texts that it quotes. */
export interface Outcome {
  record: ResearchRecord;
  texts: string[];
}

/** What is said about claims, and is not yet checked. */
export interface Judgement extends Links {
  summary: { text: string; claims: (Claim | null | undefined)[] }[];
}

export const NO_JUDGEMENT: Judgement = { same: [], opposed: [], summary: [] };

/** Reads an answer that names claims by their number in `proposed`, from 1. One that was dropped is null there. */
export function judgementIn(answer: Record<string, unknown> | null, proposed: readonly (Claim | null)[]): Judgement {
  const lists = (key: string): Claim[][] =>
    listAt(answer, key)
      .filter(Array.isArray)
      .map((numbers) => numbers.flatMap((number) => proposed[Number(number) - 1] ?? []));
  const sentences = listAt(answer, 'summary').flatMap((sentence) => sentenceSchema.safeParse(sentence).data ?? []);
  return {
    same: lists('same'),
    opposed: lists('contradictions'),
    summary: sentences.map(({ text, claims }) => ({ text, claims: claims.map((number) => proposed[number - 1]) })),
  };
}

export async function askForJudgement(model: Model | null, question: string, { kept }: Claims): Promise<Judgement> {
  if (!model || kept.length < 2) return NO_JUDGEMENT;
  const claims = tagged('claims', kept.map(({ claim }, at) => `${at + 1}. ${claim}`).join('\n'));
  const prompt = fill(SYNTHESIZE, { question: tagged('question', question), claims });
  return judgementIn(
    await model.ask({ phase: 'research-synthesize', work: 'Have the model compare the findings', prompt }),
    kept,
  );
}

export interface Ending {
  question: string;
  claims: Claims;
  judgement: Judgement;
  method: Omit<ResearchRecord['method'], 'sourcesRead'>;
}

/** The last step of every kind of research: cross-checks the claims, and makes the record. */
export function conclude(desk: Desk, { question, claims, judgement, method }: Ending): Outcome {
  const { run, library } = desk;
  const cited = (found: readonly Claim[]): Source[] => [
    ...new Set(found.flatMap(({ evidence }) => evidence.flatMap(({ source }) => library.sources.get(source) ?? []))),
  ];
  const origins = originsOf(cited(claims.kept));
  const checked = crossCheck(claims.kept, judgement, { question, sources: library.sources, origins });
  const sources = cited(checked.findings);
  const numberOf = (id: string): string => `S${sources.findIndex((source) => source.id === id) + 1}`;
  const record: ResearchRecord = {
    version: 1,
    id: run.setting.id,
    question,
    createdAt: new Date().toISOString(),
    goal: run.setting.sponsor?.slug ?? null,
    summary: summaryOf(judgement, checked, library, question),
    findings: checked.findings.map((finding) => ({
      ...finding,
      evidence: finding.evidence.map(({ source, quote }) => ({ source: numberOf(source), quote })),
    })),
    contradictions: checked.contradictions,
    sources: sources.map(({ text: _, ...entry }, at) => {
      const earlier = sources.slice(0, at).find(({ id }) => origins.get(id) === origins.get(entry.id));
      return { ...entry, id: numberOf(entry.id), sameAs: earlier ? numberOf(earlier.id) : null };
    }),
    dropped: claims.dropped,
    screened: library.setting.screens,
    injections: library.injections,
    truncated: run.skipped.length > 0,
    skipped: [...new Set(run.skipped)],
    limits: limitsOf(desk),
    method: { ...method, sourcesRead: library.sources.size },
    cost: run.cost,
  };
  return { record, texts: sources.map(({ text }) => text) };
}

/** A model's sentence stays only if all that it rests on stands. With none left, the best findings speak for themselves. */
function summaryOf(
  { summary }: Judgement,
  { findings, contradictions, undisputed }: CrossCheck,
  library: Library,
  question: string,
): string {
  const written = summary.slice(0, MOST_SENTENCES).flatMap(({ text, claims }) => {
    const grounds = claims.flatMap((claim) => (claim && undisputed.get(claim)) ?? []);
    const support = grounds.flatMap(({ evidence }) => evidence.map(({ quote }) => quote)).join(' ');
    const sentence = library.storable(text);
    if (grounds.length < claims.length || !bearsOut(support, sentence, question)) return [];
    return `${sentence} [${[...new Set(grounds.map(({ id }) => id))].join(', ')}]`;
  });
  const standing = new Set(undisputed.values());
  const best = findings
    .filter((finding) => standing.has(finding))
    .slice(0, 3)
    .map(({ id, claim }) => `${claim} [${id}]`);
  const open = contradictions.filter(({ winner }) => winner === null).length;
  const doubt = open > 0 ? [`${count(open, 'contradiction is', 'contradictions are')} unresolved.`] : [];
  return (
    [...(written.length > 0 ? written : best), ...doubt].join(' ') || 'Nothing was found that answers the question.'
  );
}
