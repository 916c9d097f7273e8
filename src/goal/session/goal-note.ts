import { Refusal } from '../refusal.ts';
import { oneLine } from '../text.ts';
import type { Requirement, SessionOutline } from './requirements.ts';

const HEADINGS = {
  objective: /^(?:objective|goal)$/i,
  criteria: /^(?:done when|(?:acceptance |success )?criteria|definition of done)$/i,
  constraints: /^(?:constraints|out of scope|non-goals)$/i,
  budget: /^(?:token )?budget$/i,
};
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;
const RUN = '(run: ';
const TOKENS = /(?<![\w.$€£])(\d{1,15}(?:\.\d{1,3})?) ?(k|m|thousand|million)?(?: ?tokens\b|\.?$)/i;
const MULTIPLES: Record<string, number> = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6 };

/** session-goals/<slug>.md: a goal as a person keeps it for later. */
export function renderGoalNote(
  slug: string,
  { objective, criteria = [], constraints = [], tokens }: SessionOutline,
): string {
  const item = (text: string): string => `- ${oneLine(text, 8000)}`;
  const code = (run: string): string => (run.includes('`') ? `\`\` ${run} \`\`` : `\`${run}\``);
  const sections = {
    Objective: objective.trim(),
    'Done when': criteria.map(({ text, run }) => item(text) + (run ? ` (run: ${code(run)})` : '')).join('\n'),
    Constraints: constraints.map(item).join('\n'),
    Budget: tokens === undefined ? '' : `${tokens} tokens`,
  };
  const blocks = Object.entries(sections).flatMap(([heading, body]) => (body ? [`## ${heading}`, body] : []));
  return `${[`# ${slug}`, ...blocks].join('\n\n')}\n`;
}

/** Whatever is under no known heading belongs to the objective, so nothing that a person wrote is lost. */
export function parseGoalNote(text: string): SessionOutline {
  const lines = {
    objective: [] as string[],
    criteria: [] as string[],
    constraints: [] as string[],
    budget: [] as string[],
  };
  let [section, title, isFenced]: [keyof typeof lines, string, boolean] = ['objective', '', false];
  let level = 0;
  for (const line of text.replace(/^\uFEFF/, '').split(/\r\n?|\n/)) {
    if (/^\s*(?:```|~~~)/.test(line)) isFenced = !isFenced;
    const [, marks, heading = ''] = (!isFenced && line.match(/^(#{1,6})\s+(.*)$/)) || [];
    const name = heading.trim().replace(/:$/, '');
    const known = (Object.keys(HEADINGS) as (keyof typeof lines)[]).find((key) => HEADINGS[key].test(name));
    // A heading within a list only groups its items.
    if (marks && !known && section !== 'objective' && marks.length > level) continue;
    if (marks) [section, level] = [known ?? 'objective', marks.length];
    if (marks === '#' && !title) title = name;
    else if (!known) lines[section].push(line);
  }
  return {
    objective: lines.objective.join('\n').trim() || title,
    criteria: itemsIn(lines.criteria).map(criterionOf),
    constraints: itemsIn(lines.constraints),
    ...tokensIn(itemsIn(lines.budget)),
  };
}

function criterionOf(item: string): Omit<Requirement, 'id'> {
  const start = item.indexOf(`${RUN}\``);
  const code = start === -1 || !item.endsWith(')') ? '' : item.slice(start + RUN.length, -1);
  const [ticks = ''] = code.match(/^`+/) ?? [];
  const run = code.endsWith(ticks) ? code.slice(ticks.length, -ticks.length).trim() : '';
  return run ? { text: item.slice(0, start).trim() || run, run } : { text: item };
}

/** "2 hours" and "$5" are budgets too, but not of tokens, and must not pass for them. */
function tokensIn(items: readonly string[]): { tokens?: number } {
  const [, digits, unit = ''] = items.map((item) => item.replace(/[,_*]/g, '').match(TOKENS)).find(Boolean) ?? [];
  if (digits) return { tokens: Math.round(Number(digits) * (MULTIPLES[unit.toLowerCase()] ?? 1)) };
  const other = items.find((item) => /\d/.test(item));
  if (other === undefined) return {};
  const next = 'Write it as "200000 tokens". Other caps go into goal.yaml, once the goal is set.';
  throw new Refusal('bad_input', `The budget "${oneLine(other, 80)}" is not a number of tokens.`, next);
}

/** A line without a bullet goes on with the item before it. */
function itemsIn(lines: readonly string[]): string[] {
  const items: string[] = [];
  for (const line of lines.filter((other) => other.trim() !== '')) {
    if (BULLET.test(line) || items.length === 0) items.push(line.replace(BULLET, '').trim());
    else items.push(`${items.pop()} ${line.trim()}`);
  }
  return items;
}
