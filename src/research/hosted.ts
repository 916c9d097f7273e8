import { conclude, type Outcome } from './conclusion.ts';
import type { Desk } from './desk.ts';
import { Claims } from './evidence/claims.ts';
import { REACH } from './investigate.ts';
import { Gatherer } from './reading/gatherer.ts';
import type { Passage } from './reading/passages.ts';
import type { Draft } from './records/drafts.ts';

const MOST_NAMED = 20;

/** A finding as a host's model submits it. `against` is the number of one that it contradicts, from 1. */
export interface Submitted {
  claim: string;
  source: string;
  quote: string;
  against?: number;
}

/** Carries on from what earlier calls have read. */
function resume(desk: Desk, { sources, injections, limits }: Draft): Gatherer {
  const { library } = desk;
  for (const source of sources) library.sources.set(source.id, source);
  library.injections.push(...injections);
  // A lack of consent is no limit once it has been given.
  for (const limit of limits) if (!desk.web || !limit.startsWith('The web was not used')) library.limits.add(limit);
  return new Gatherer(desk);
}

/** Returns the id under which each place was read, which differs after a redirect. */
async function openAll({ library }: Desk, gatherer: Gatherer, places: readonly string[]): Promise<Map<string, string>> {
  const unread = [...new Set(places)].filter((place) => !library.sources.has(place));
  if (unread.length > MOST_NAMED) library.note(`No more than ${MOST_NAMED} named sources are read in a call.`);
  const ids = new Map<string, string>();
  await Promise.all(
    unread.slice(0, MOST_NAMED).map(async (place) => {
      const source = await gatherer.open(place);
      if (source) ids.set(place, source.id);
      else if (!/^https?:/i.test(place)) library.note(`${place} is not a text file of the project.`);
    }),
  );
  return ids;
}

export async function gather(
  desk: Desk,
  draft: Draft,
  question: string,
  places: readonly string[],
): Promise<Passage[]> {
  const { breadth, passages } = REACH.standard;
  const gatherer = resume(desk, draft);
  await Promise.all([openAll(desk, gatherer, places), gatherer.search(question, breadth)]);
  return gatherer.passagesFor(question, passages);
}

/** Checks and grades what the host's model found. Also returns the numbers of the findings that were dropped. */
export async function submit(
  desk: Desk,
  draft: Draft,
  findings: readonly Submitted[],
): Promise<{ outcome: Outcome; dropped: number[] }> {
  const ids = await openAll(
    desk,
    resume(desk, draft),
    findings.map(({ source }) => source),
  );
  const claims = new Claims(desk.library);
  const admitted = findings.map(({ claim, source, quote }) =>
    claims.admit({ claim, evidence: [{ source: ids.get(source) ?? source, quote }] }),
  );
  const opposed = findings.map(({ against = 0 }, at) =>
    [admitted[at], admitted[against - 1]].flatMap((claim) => claim ?? []),
  );
  const { depth = 'standard', from = [], subQuestions = draft.subQuestions } = draft.outcome?.record.method ?? {};
  const method = { depth, from, agent: "the host's model", web: desk.web !== null };
  const { record, texts } = conclude(desk, {
    question: draft.question,
    claims,
    judgement: { same: [], opposed, summary: [] },
    method: { ...method, subQuestions: [...new Set([...subQuestions, ...draft.subQuestions])] },
  });
  // What the host's model cost is not known here.
  const cost = { ...record.cost, tokens: null, usd: null };
  const dropped = admitted.flatMap((claim, at) => (claim ? [] : at + 1));
  return { outcome: { record: { ...record, id: draft.id, cost }, texts }, dropped };
}

/** `draft` with what this call has read. A host may make several calls at once, so it is read again just before. */
export function merged(draft: Draft, { library, web }: Desk): Draft {
  const distinct = <Item>(items: Item[], keyOf: (item: Item) => string): Item[] => [
    ...new Map(items.map((item) => [keyOf(item), item])).values(),
  ];
  return {
    ...draft,
    web: draft.web ?? web?.access ?? null,
    sources: distinct([...library.sources.values(), ...draft.sources], ({ id }) => id),
    injections: distinct([...draft.injections, ...library.injections], (injection) => JSON.stringify(injection)),
    limits: [...new Set([...draft.limits, ...library.limits])],
  };
}
