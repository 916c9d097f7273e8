import { resolve } from 'node:path';
import { Document, isMap, isSeq } from 'yaml';
import { type BudgetLimits, type Contract, type Criterion, contractSchema } from '../../goal/contract/contract.ts';
import { DEFAULT_LIMITS } from '../../goal/contract/terms.ts';
import { Refusal } from '../../goal/refusal.ts';
import { checkSlug, isControlWord, slugFrom } from '../../goal/slug.ts';
import { refuseIfGuarded } from '../../ledger/guard.ts';
import { readGoalFile, writeInGoalFolder } from '../../workspace/goal-folder.ts';
import { projectPath } from '../../workspace/paths.ts';
import { goalFileName } from '../../workspace/project.ts';
import { suggestChecks, unformattedYamlHead } from '../../workspace/stack.ts';
import type { Project } from '../project.ts';

export interface Outline {
  name?: string;
  /** A name that may be numbered if it is taken. */
  stem?: string;
  objective?: string;
  /** Ready-made criteria, in place of checks and questions. */
  criteria?: Criterion[];
  /** Commands. With neither these nor questions, checks are suggested from the project's stack. */
  checks?: string[];
  questions?: string[];
  /** The first check must gain tests that fail today. */
  newTests?: boolean;
  /** A folder of held-out checks. */
  holdout?: string;
  protect?: string[];
  editable?: string[];
  constraints?: string[];
  scope?: string[];
  budget?: BudgetLimits;
}

export interface Draft {
  slug: string;
  file: string;
  criteria: Criterion[];
  /** It has what signing needs. */
  complete: boolean;
}

const COMMENTS: Record<string, string> = {
  objective: ' What should be true when the work is done.',
  criteria: ' Done means that all of these hold. `run` is met on exit 0; `ask` is a question for you.',
  budget: ' Also: tokens, usd.',
};
const EXAMPLE = ' - { id: tests, run: npm test }';

/** Writes goals/<slug>/goal.yaml. It signs nothing and runs nothing. `redraft` names a draft to write over. */
export function newGoal(project: Project, outline: Outline, redraft?: string): Draft {
  return writeDraft(project, fieldsOf(project, outline), outline, redraft);
}

/** What a goal file of that outline would say. It has not been validated. */
export function fieldsOf(project: Project, outline: Outline): Contract {
  const { objective = '', constraints, protect, editable, scope } = outline;
  if (isControlWord(objective)) {
    const word = objective.trim().toLowerCase();
    throw new Refusal('bad_input', `"${word}" steers a goal, and cannot be an objective.`, 'See `goalseal --help`.');
  }
  const criteria = strengthened(outline.criteria ?? criteriaOf(project.root, outline), project, outline);
  return {
    objective,
    constraints,
    criteria,
    protect,
    editable,
    scope,
    budget: { ...DEFAULT_LIMITS, ...outline.budget },
  };
}

/** Only the objective and the criteria may be left blank, for a person to fill in. */
export function writeDraft(project: Project, fields: Contract, outline: Outline, redraft?: string): Draft {
  const { objective, criteria } = fields;
  const isBlank = (key: unknown): boolean =>
    (key === 'objective' && !objective) || (key === 'criteria' && !criteria[0]);
  const issues = contractSchema.safeParse(fields).error?.issues ?? [];
  const fault = issues.find(({ path }) => !isBlank(path[0]));
  if (fault) {
    const name = String(fault.path.findLast((step) => typeof step === 'string'));
    throw new Refusal('bad_input', `${name === 'run' ? 'check' : name} ${fault.message}.`, 'Correct it and try again.');
  }

  const text = render(fields, unformattedYamlHead(project.root));
  refuseIfGuarded(text, { what: 'The goal' }, { home: project.home, env: project.caller.env });
  const slug = redraft ?? freeSlug(project, outline, text);
  writeInGoalFolder(project.root, slug, 'goal.yaml', text);
  project.noticeDraft(slug);
  return { slug, file: goalFileName(slug), criteria, complete: issues.length === 0 };
}

function criteriaOf(root: string, { checks = [], questions = [] }: Outline): Criterion[] {
  if (checks.length + questions.length === 0) return suggestChecks(root);
  const all = [
    ...checks.map((run) => ({
      id: /test|jest|spec/.test(run) ? 'tests' : (run.match(/lint|build/)?.[0] ?? 'check'),
      run,
    })),
    ...questions.map((ask) => ({ id: 'confirm', ask })),
  ];
  return all.map((criterion, at) => {
    const earlier = all.slice(0, at).filter(({ id }) => id === criterion.id).length;
    return earlier > 0 ? { ...criterion, id: `${criterion.id}-${earlier + 1}` } : criterion;
  });
}

/** A holdout goes to the checks that mention it. If none does, the main check is run once more with it. */
function strengthened(criteria: Criterion[], { root, caller }: Project, { newTests, holdout }: Outline): Criterion[] {
  const usesHoldout = ({ run = '' }: Criterion): boolean => holdout !== undefined && /\bholdout\b/.test(run);
  const visible = criteria.filter((criterion) => criterion.run && !usesHoldout(criterion));
  const main = visible.find(({ id }) => id === 'tests') ?? visible[0];
  const folder = holdout && projectPath(root, resolve(caller.cwd, holdout));
  const all = criteria.map((criterion) => {
    if (usesHoldout(criterion)) return { ...criterion, holdout: folder };
    return newTests && criterion === main ? { ...criterion, 'new-tests': true } : criterion;
  });
  return folder && main && !criteria.some(usesHoldout)
    ? [...all, { id: 'unseen', run: main.run, holdout: folder }]
    : all;
}

function render(fields: { criteria: Criterion[] }, head: string): string {
  const document = new Document(fields);
  for (const { key } of isMap(document.contents) ? document.contents.items : []) {
    Object.assign(key as object, { commentBefore: COMMENTS[String(key)] });
  }
  const criteria = document.get('criteria');
  if (isSeq(criteria) && fields.criteria.length === 0) criteria.comment = ` such as:${EXAMPLE}`;
  // Each project formats YAML in its own way, and this file must not turn its format check red.
  return head + document.toString({ lineWidth: 0 });
}

/** Asking twice for the same draft gives the same goal. Nothing else is ever overwritten. */
function freeSlug(
  project: Project,
  { name, objective = '', stem = slugFrom(objective) }: Outline,
  text: string,
): string {
  const isFree = (slug: string): boolean => {
    const taken = project.slugs.find((other) => other.toLowerCase() === slug.toLowerCase());
    if (taken === undefined) return true;
    return project.stateOf(taken).standing.status === 'draft' && readGoalFile(project.root, slug)?.toString() === text;
  };
  if (name !== undefined) {
    if (isFree(checkSlug(name))) return name;
    throw nameTaken(name);
  }
  let slug = stem;
  for (let number = 2; !isFree(slug); number++) slug = `${stem}-${number}`;
  return slug;
}

/** For whoever would otherwise learn it only after an interview, or after paying an agent. */
export function refuseUnusableName(project: Project, name: string | undefined): void {
  if (name !== undefined && project.stateOf(checkSlug(name)).standing.status !== 'draft') throw nameTaken(name);
}

function nameTaken(name: string): Refusal {
  const next = `Choose another name, or see \`goalseal status ${name}\`.`;
  return new Refusal('bad_input', `There is a goal named ${name} already.`, next);
}
