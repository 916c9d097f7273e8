import * as z from 'zod';
import english from 'zod/v4/locales/en.js';
import { text } from '../contract/fields.ts';
import { dottedPath, listOf, oneLine } from '../text.ts';
import type { Verdict } from './evidence.ts';
import type { Gap } from './signal.ts';

const MOST_PROBLEMS = 10;

const sentence = text(2000);
const references = z.array(text(1000)).max(50);

const SCHEMAS = {
  observe: z.object({
    signals: z.array(z.object({ title: text(300), text: z.string().max(20_000), where: text(1000) })).max(200),
  }),
  orient: z.object({
    summary: sentence,
    claims: z
      .array(z.object({ text: sentence, cites: references.min(1) }))
      .min(1)
      .max(100),
  }),
  spec: z.object({
    strategy: text(20_000),
    specification: text(100_000),
    slices: z.array(sentence).min(1).max(50),
  }),
  decide: z.object({
    options: z
      .array(
        z.object({
          title: sentence,
          action: text(64).optional(),
          rationale: sentence,
          confidence: z.number().min(0).max(1),
          reversible: z.boolean(),
          claims: z.array(z.int().min(1)).max(100).default([]),
        }),
      )
      .min(1)
      .max(10),
  }),
  risk: z.object({ risks: z.array(z.object({ risk: sentence, severity: z.enum(['low', 'medium', 'high']) })).max(20) }),
  review: z.object({
    verdicts: z
      .array(
        z.object({
          criterion: text(100),
          verdict: z.enum(['met', 'not_met', 'unverified']),
          reason: sentence,
          evidence: references,
        }),
      )
      .max(300),
    next: z.enum(['continue', 'close', 'amend']),
    reason: sentence,
  }),
};

/** What a provider hands in for each phase. */
export type Answers = { [Phase in keyof typeof SCHEMAS]: z.output<(typeof SCHEMAS)[Phase]> };

/** What is stored for each phase. Signals live in a table, under the observation's batch. */
export type Documents = Omit<Answers, 'observe'> & { observe: { batch: string; signals: number; gaps: Gap[] } };

/** What the runtime knows, to hold an answer against. */
export interface Known {
  /** Whether a signal's id, `check:ID`, `gap:SOURCE` or `file:PATH` names something recorded. */
  exists(reference: string): boolean;
  /** How many claims the orientation has. */
  claims: number;
  /** Why an option may not name this action, or be ranked first with it. */
  objectionTo(option: Answers['decide']['options'][number], isFirst: boolean): string | null;
  /** Every criterion with its verdict so far. Null where the reviewer is to judge it. */
  verdicts: { id: string; verdict: Verdict | null; isPersons: boolean }[];
}

const RULES: { [Phase in keyof Answers]?: (answer: Answers[Phase], known: Known) => string[] } = {
  orient: ({ claims }, known) => claims.flatMap(({ cites }, at) => unknownIn(cites, known, `claims[${at}].cites`)),
  decide: ({ options }, known) =>
    options.flatMap((option, at) => {
      const stray = option.claims.filter((claim) => claim > known.claims);
      const problem = stray.length > 0 ? `the orientation has no claim ${stray}` : known.objectionTo(option, at === 0);
      return problem ? `options[${at}]: ${problem}` : [];
    }),
  review: problemsOfReview,
};

/** The answer if it is sound, or else what is wrong with it, in words for whoever wrote it. */
export function validate<Phase extends keyof Answers>(
  phase: Phase,
  json: unknown,
  known: Known,
): { answer: Answers[Phase] } | { problems: string[] } {
  const parsed = SCHEMAS[phase].safeParse(json, { error: english().localeError });
  const answer = parsed.data as Answers[Phase];
  const problems = parsed.success
    ? (RULES[phase]?.(answer, known) ?? [])
    : parsed.error.issues.map(({ path, message }) => `${dottedPath(path) || 'the report'}: ${message}`);
  if (problems.length === 0) return { answer };
  return { problems: problems.slice(0, MOST_PROBLEMS).map((problem) => oneLine(problem, 300)) };
}

function unknownIn(cited: readonly string[], known: Known, where: string): string[] {
  const unknown = cited.filter((reference) => !known.exists(reference));
  return unknown.length > 0 ? [`${where}: nothing recorded is named ${listOf(unknown)}`] : [];
}

function problemsOfReview({ verdicts, next }: Answers['review'], known: Known): string[] {
  const problems = verdicts.flatMap(({ criterion, evidence }, at) =>
    known.verdicts.some(({ id }) => id === criterion)
      ? unknownIn(evidence, known, `verdicts[${at}].evidence`)
      : `verdicts[${at}]: there is no criterion ${criterion}`,
  );
  let isAllMet = true;
  for (const { id, verdict: recorded, isPersons } of known.verdicts) {
    const [given, second] = verdicts.filter(({ criterion }) => criterion === id);
    if (!given || second) problems.push(`${id} needs exactly one verdict`);
    else if (recorded && given.verdict !== recorded)
      problems.push(`${id} is ${recorded}, and no review can change that`);
    else if (given.verdict !== 'unverified' && given.evidence.length === 0) problems.push(`${id} needs evidence`);
    isAllMet &&= isPersons || given?.verdict === 'met';
  }
  if (next === 'close' && !isAllMet) problems.push('next: it cannot be "close" while a criterion is not met');
  return problems;
}
