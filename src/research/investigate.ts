import { fill, tagged } from '../goal/markup.ts';
import { askForJudgement, conclude, type Outcome } from './conclusion.ts';
import type { Desk } from './desk.ts';
import { Claims } from './evidence/claims.ts';
import { listAt, type Model } from './model.ts';
import PLAN from './prompts/plan.md';
import READ from './prompts/read.md';
import { Gatherer } from './reading/gatherer.ts';
import { keySentence, type Passage } from './reading/passages.ts';
import type { Depth } from './records/record.ts';

/** Sub-questions, later ones that the reading raises, sources of each kind for each, and passages for each. */
export const REACH: Record<Depth, { parts: number; followUps: number; breadth: number; passages: number }> = {
  quick: { parts: 1, followUps: 0, breadth: 4, passages: 10 },
  standard: { parts: 4, followUps: 0, breadth: 8, passages: 16 },
  deep: { parts: 6, followUps: 4, breadth: 10, passages: 24 },
};

export interface Investigation {
  question: string;
  depth: Depth;
  model: Model | null;
  onStep(text: string): void;
}

export async function investigate(desk: Desk, investigation: Investigation): Promise<Outcome> {
  const { question, depth, model, onStep } = investigation;
  const reach = REACH[depth];
  const gatherer = new Gatherer(desk);
  const claims = new Claims(desk.library);
  const parts: string[] = [];
  let isRead = false;

  /** Searches for all at once, has the model read for one after another, and returns what that left open. */
  const round = async (asked: string[]): Promise<unknown[]> => {
    parts.push(...asked);
    await Promise.all(asked.filter((part) => part !== question).map((part) => gatherer.search(part, reach.breadth)));
    const open: unknown[] = [];
    for (const part of model ? asked : []) {
      const passages = gatherer.passagesFor(part, reach.passages);
      if (passages.length === 0 && !desk.run.cutBy) {
        desk.library.note(`No source spoke of: ${part}`);
        continue;
      }
      if (!desk.run.cutBy) onStep(`Reading: ${part}`);
      const prompt = fill(READ, {
        question: tagged('question', question),
        part: tagged('question', part),
        passages: shown(passages),
      });
      const answer =
        (await model?.ask({ phase: 'research-read', work: `Have the model read for: ${part}`, prompt })) ?? null;
      isRead ||= Array.isArray(answer?.findings);
      for (const proposal of listAt(answer, 'findings')) claims.admit(proposal);
      open.push(...listAt(answer, 'followUps'));
    }
    return open;
  };

  onStep('Searching');
  const [, planned] = await Promise.all([gatherer.search(question, reach.breadth), plan(desk, investigation)]);
  const open = await round(planned);
  await round(
    questionsAmong(desk, open)
      .filter((part) => !parts.includes(part))
      .slice(0, reach.followUps),
  );

  if (!isRead) for (const part of parts) admitPassages(claims, gatherer.passagesFor(part, reach.passages), part);
  const judgement = await askForJudgement(isRead ? model : null, question, claims);
  const agent = (isRead && model?.setting.choice.name) || null;
  const method = { depth, agent, subQuestions: parts, web: desk.web !== null, from: [] };
  return conclude(desk, { question, claims, judgement, method });
}

export function shown(passages: readonly Passage[]): string {
  return passages.map(({ source, text }) => tagged('passage', `source: ${source.id}\n${text}`)).join('\n');
}

/** With no model, a question is split only where it is written as several. */
async function plan(desk: Desk, { question, depth, model }: Investigation): Promise<string[]> {
  const { parts: most, breadth } = REACH[depth];
  const maySearch = Boolean(model?.setting.searcher);
  const written = questionsAmong(desk, question.split(/(?<=\?)\s+|;\s+/));
  const asWritten = written.length > 1 && written.length <= most ? written : [question];
  if (!model || (most === 1 && !maySearch)) return asWritten;
  const prompt = fill(PLAN, {
    most: String(most),
    question: tagged('question', question),
    search: maySearch
      ? `Search the web, and list up to ${breadth * 2} pages that speak to it, from different publishers.`
      : '',
  });
  const answer = await model.ask({
    phase: 'research-plan',
    work: 'Have the model split the question',
    prompt,
    maySearch,
  });
  const urls = listAt(answer, 'urls').filter((url) => typeof url === 'string');
  await Promise.all(urls.slice(0, breadth * 2).map((url) => desk.web?.read(url)));
  const parts = questionsAmong(desk, listAt(answer, 'subQuestions')).slice(0, most);
  return parts.length > 0 ? parts : asWritten;
}

function questionsAmong({ library }: Desk, offered: unknown[]): string[] {
  return [...new Set(offered.slice(0, 50).map((text) => library.storable(text)))].filter(Boolean);
}

function admitPassages(claims: Claims, passages: readonly Passage[], question: string): void {
  for (const passage of passages) {
    claims.admit({
      claim: keySentence(passage, question),
      evidence: [{ source: passage.source.id, quote: passage.text }],
    });
  }
  // Nobody proposed these, so one that is too short to quote is not a model's miss.
  Object.assign(claims.dropped, { findings: 0, quotations: 0 });
}
