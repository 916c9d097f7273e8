import type { Contract } from '../../goal/contract/contract.ts';
import { type Answers, objectionTo, type Question } from '../../goal/intake/answers.ts';
import { critique } from '../../goal/intake/critique.ts';
import { TEMPLATES } from '../../goal/intake/templates.ts';
import { Refusal } from '../../goal/refusal.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { suggestChecks } from '../../workspace/stack.ts';
import type { Project } from '../project.ts';
import { type Draft, refuseUnusableName, writeDraft } from './new.ts';

const MOST_TRIES = 3;

export interface DraftRequest {
  intent: string;
  name?: string;
  template?: string;
  /** Answers that were given beforehand, by the question's key. */
  answers: Record<string, string>;
  /** Puts a question to the person. Without it, every question that has no suggestion must be answered beforehand. */
  ask?(question: Question): Promise<string>;
}

/** `assumed` are the suggestions that nobody was there to accept. `questions` are the critique's. */
export type Drafted = Draft & { assumed: Record<string, string>; questions: string[] };

/** Interviews a person by a template, and writes the goal file. It signs nothing. */
export async function draft(project: Project, request: DraftRequest): Promise<Drafted> {
  const { intent, name, answers: given, ask } = request;
  refuseUnusableName(project, name);
  const template = await templateOf(request);
  const stray = Object.keys(given).filter((key) => !template.questions.some((question) => question.key === key));
  if (stray.length > 0) {
    throw new Refusal(
      'bad_input',
      `No question is named ${listOf(stray)}.`,
      `They are: ${template.questions.map(({ key }) => key).join(', ')}.`,
    );
  }
  const known: Record<string, string | undefined> = {
    check: suggestChecks(project.root).find(({ id }) => id === 'tests')?.run,
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  };
  const [answers, assumed, unanswered]: [Record<string, string>, Record<string, string>, Question[]] = [{}, {}, []];
  for (const written of template.questions) {
    const question = { ...written, suggestion: written.suggestion ?? known[written.key] };
    const { key, suggestion } = question;
    const answer = (given[key] ?? (ask && (await soundAnswer(ask, question, answers))))?.trim();
    if (answer === undefined && suggestion) assumed[key] = suggestion;
    if (!answer && suggestion === undefined) unanswered.push(question);
    answers[key] = answer || suggestion || '';
  }
  const contract = template.draft(intent, answers);
  const open = unanswered[0] ? unanswered : contract.criteria.length === 0 ? template.questions.slice(0, 3) : [];
  if (open.length > 0) {
    const list = open.map(({ key, text }) => `\n  ${key}: ${text}`).join('');
    throw new Refusal(
      'bad_input',
      `The draft needs ${unanswered[0] ? 'these answers' : 'an answer to one of these'}:${list}`,
      'Give each as --answer KEY=TEXT, or run this in a terminal.',
    );
  }
  return drafted(project, contract, { name, objective: intent }, assumed);
}

/** A slip is put right at once, or it would cost every other answer. */
async function soundAnswer(
  ask: NonNullable<DraftRequest['ask']>,
  question: Question,
  earlier: Answers,
): Promise<string> {
  let answer = await ask(question);
  for (let tries = 1; tries < MOST_TRIES; tries++) {
    const objection = objectionTo(question, answer.trim(), earlier);
    if (objection === null) break;
    answer = await ask({ ...question, text: `${objection} ${question.text}` });
  }
  return answer;
}

export function drafted(
  project: Project,
  contract: Contract,
  naming: { name?: string; objective: string },
  assumed = {},
): Drafted {
  return { ...writeDraft(project, contract, naming), assumed, questions: critique(contract) };
}

async function templateOf({ template, ask }: DraftRequest): Promise<(typeof TEMPLATES)[string]> {
  const all = Object.entries(TEMPLATES);
  const text = `What kind of goal is it?${all.map(([name, { about }], at) => `\n  ${at + 1}. ${name}: ${about}`).join('')}\n`;
  const answer = (template ?? (await ask?.({ key: 'template', text, suggestion: '1' })))?.trim().toLowerCase() || '1';
  const chosen = all[Number(answer) - 1] ?? all.find(([name]) => name.startsWith(answer.replaceAll(' ', '-')));
  if (chosen) return chosen[1];
  throw new Refusal(
    'bad_input',
    `There is no template "${oneLine(answer, 40)}".`,
    `Choose from ${all.map(([name]) => name).join(', ')}.`,
  );
}
