import { Refusal } from '../goal/refusal.ts';
import { oneLine } from '../goal/text.ts';
import type { ToolContext } from '../tools/tool.ts';
import { askForJudgement, conclude, type Outcome } from './conclusion.ts';
import type { Desk } from './desk.ts';
import { type Claim, Claims } from './evidence/claims.ts';
import type { Model } from './model.ts';
import { shelvedAbout, storedReading } from './reading/stored.ts';
import type { ResearchRecord } from './records/record.ts';
import { recordShelf } from './records/shelf.ts';

const MOST_RECORDS = 10;

/** The records that are named, or else those that match `topic`, or else the newest. */
export async function recordsFor(
  context: ToolContext,
  topic: string,
  ids: readonly string[],
): Promise<ResearchRecord[]> {
  const shelf = recordShelf(context);
  if (ids.length > 0) return [...new Set(ids)].map((id) => shelf.read(id));
  const records = topic
    ? (await shelvedAbout(shelf, [topic], MOST_RECORDS)).flat()
    : shelf.take(shelf.ids().reverse(), MOST_RECORDS);
  if (records.length > 0) return records;
  const problem = topic ? `No stored research matches "${oneLine(topic, 100)}".` : 'No research is stored yet.';
  throw new Refusal('not_found', problem, 'Run `goalseal research "QUESTION"`, and accept its record.');
}

/** Offers a record's findings again, so that each quotation is looked up afresh. Returns the pairs that it held opposed. */
export function readmit(
  { context, library }: Pick<Desk, 'context' | 'library'>,
  claims: Claims,
  record: ResearchRecord,
): Claim[][] {
  const shelf = recordShelf(context);
  const ids = new Map<string, string>();
  for (const entry of record.sources) {
    const reading = storedReading(shelf, entry);
    if (reading) ids.set(entry.id, library.add(reading).id);
    else library.note(`The stored text of ${entry.place} is missing or was changed.`);
  }
  const admitted = new Map(
    record.findings.map(({ id, claim, evidence }) => [
      id,
      claims.admit({
        claim,
        evidence: evidence.map(({ source, quote }) => ({ source: ids.get(source) ?? '', quote })),
      }),
    ]),
  );
  if (record.truncated) library.note(`The record ${record.id} was truncated.`);
  return record.contradictions.map(({ sides }) => sides.flatMap((side) => admitted.get(side) ?? []));
}

export async function synthesize(
  desk: Desk,
  topic: string,
  records: readonly ResearchRecord[],
  model: Model | null,
): Promise<Outcome> {
  const claims = new Claims(desk.library);
  const opposed = records.flatMap((record) => readmit(desk, claims, record));
  const subQuestions = [...new Set(records.map(({ question }) => desk.library.storable(question)))].filter(Boolean);
  const question = topic || oneLine(subQuestions.join(' '), 1000);
  const judged = await askForJudgement(model, question, claims);
  const agent = (desk.run.usage.iterations > 0 && model?.setting.choice.name) || null;
  return conclude(desk, {
    question,
    claims,
    judgement: { ...judged, opposed: [...opposed, ...judged.opposed] },
    method: { depth: 'synthesis', agent, subQuestions, web: false, from: records.map(({ id }) => id) },
  });
}
