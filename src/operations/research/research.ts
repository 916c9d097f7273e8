import { Refusal } from '../../goal/refusal.ts';
import { isWebAddress } from '../../goal/text.ts';
import { askable } from '../../research/asking.ts';
import type { Outcome } from '../../research/conclusion.ts';
import { investigate } from '../../research/investigate.ts';
import { readDocument } from '../../research/reading/document.ts';
import { Drafts, draftOf } from '../../research/records/drafts.ts';
import type { Depth, ResearchRecord } from '../../research/records/record.ts';
import { saveRecord } from '../../research/records/store.ts';
import { recordsFor, synthesize as synthesizeRecords } from '../../research/synthesize.ts';
import { actorOf } from '../actor.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from '../tools/tool-context.ts';
import { type DeskRequest, withDesk } from './desk.ts';

const MOST_DOCUMENTS = 50;

interface RecordRequest extends DeskRequest {
  /** Shows the record to the person, and asks whether to save it. */
  accepts(record: ResearchRecord): Promise<boolean>;
}

export interface ResearchRequest extends RecordRequest {
  question: string;
  depth: Depth;
  /** Paths and URLs. */
  documents: string[];
  onStep(text: string): void;
}

export interface SynthesisRequest extends RecordRequest {
  topic: string;
  from: string[];
}

export interface Researched extends ResearchRecord {
  /** `waiting`: an agent asked for it, so it is kept for a person to answer. */
  answer: 'accepted' | 'declined' | 'waiting';
  /** Where it was saved. */
  files: string[];
}

export async function research(project: Project, request: ResearchRequest): Promise<Researched> {
  const { depth, documents, onStep } = request;
  const question = askable(request.question, 'question', toolContextOf(project));
  if (documents.length > MOST_DOCUMENTS) {
    throw new Refusal(
      'bad_input',
      `That is more than ${MOST_DOCUMENTS} documents.`,
      'Give fewer, or put them in the project.',
    );
  }
  const addresses = documents.filter(isWebAddress);
  const files = documents.flatMap((name) =>
    isWebAddress(name) ? [] : readDocument(name, project.caller.cwd, project.root),
  );
  const isSigned = actorOf(project).kind === 'person';
  const work = { kind: 'research', hasAddresses: addresses.length > 0, search: 'any' } as const;
  const outcome = await withDesk(project, { ...request, ...work }, async (desk, model) => {
    for (const file of files) desk.library.add(file);
    await Promise.all(addresses.map((address) => desk.web?.read(address, { isSigned })));
    return investigate(desk, { question, depth, model, onStep });
  });
  return offer(project, outcome, request);
}

/** The last step of research, on findings that are stored already. */
export async function synthesize(project: Project, request: SynthesisRequest): Promise<Researched> {
  const context = toolContextOf(project);
  const topic = request.topic && askable(request.topic, 'question', context);
  const records = await recordsFor(context, topic, request.from);
  const outcome = await withDesk(
    project,
    { ...request, kind: 'synthesis', hasAddresses: false, search: 'none' },
    (desk, model) => synthesizeRecords(desk, topic, records, model),
  );
  return offer(project, outcome, request);
}

async function offer(project: Project, outcome: Outcome, { accepts }: RecordRequest): Promise<Researched> {
  const { record } = outcome;
  const context = toolContextOf(project);
  if (actorOf(project).kind !== 'person') {
    const sources = record.sources.map((entry, at) => ({ ...entry, text: outcome.texts[at] ?? '' }));
    new Drafts(context).write({ ...draftOf(record.id, record.question), sources, outcome });
    return { ...record, answer: 'waiting', files: [] };
  }
  if (!(await accepts(record))) return { ...record, answer: 'declined', files: [] };
  return { ...record, answer: 'accepted', files: saveRecord(context, outcome) };
}
