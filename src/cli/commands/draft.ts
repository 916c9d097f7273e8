import type { Question } from '../../goal/intake/answers.ts';
import { Refusal } from '../../goal/refusal.ts';
import { type Drafted, draft } from '../../operations/drafting/draft.ts';
import type { Proposal } from '../../operations/drafting/propose.ts';
import { project } from '../caller.ts';
import { mode } from '../mode.ts';
import { type AgentFlags, given } from '../syntax/options.ts';
import { ask, canAsk, consentTo } from '../terminal/consent.ts';
import { interrupts } from '../terminal/interrupts.ts';
import { field, indent, lines, paint, result } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';
import { criteriaText, draftView, questionsView } from '../views/contract.ts';

type DraftFlags = AgentFlags & { template?: string; answer?: string[]; name?: string; usd?: number };

export async function draftCommand(intent: string, flags: DraftFlags): Promise<void> {
  const { agent, agentCmd, model, template, answer = [], name, usd } = flags;
  if (!intent.trim()) throw new Refusal('bad_input', 'The intent is empty.', 'Say in a sentence what you want.');
  if (agent === undefined && agentCmd === undefined) {
    const request = { intent, name, template, answers: Object.fromEntries(answer.map(pairOf)) };
    return result(await draft(project(), { ...request, ask: canAsk() && !mode.yes ? put : undefined }), draftedView);
  }
  const { propose } = await import('../../operations/drafting/propose.ts');
  const request = { intent, name, usd, agent: given({ name: agent, command: agentCmd, model }), interrupts };
  const consent = consentTo('Write this draft and these tests?', proposalView);
  result(await watching((watch) => propose(project(), { ...request, consent, watch })), draftedView);
}

function pairOf(written: string): [string, string] {
  const [, key, text = ''] = /^([^=]+)=(.*)$/s.exec(written) ?? [];
  if (key) return [key.trim().toLowerCase(), text];
  throw new Refusal('bad_input', 'An --answer does not say which question it is for.', 'Write it as KEY=TEXT.');
}

function put({ text, suggestion }: Question): Promise<string> {
  const hint = suggestion === undefined ? '' : paint('dim', ` [${suggestion || 'Enter skips this'}]`);
  // After a list of choices, the suggestion would seem to belong to the last one.
  return ask(`${text.trimEnd()}${text.includes('\n') ? '\n' : ''}${hint}\n> `);
}

function proposalView({ objective, constraints, criteria, tests }: Proposal): string {
  return lines(
    field('Objective', objective),
    constraints?.[0] && field('Constraints', constraints.join('\n')),
    field('Done when', criteriaText(criteria)),
    ...tests.map(({ path, content }) => `\n${paint('bold', `New file ${path}`)}\n${indent(content.trimEnd())}`),
  );
}

function draftedView(drafted: Drafted): string {
  const assumed = Object.entries(drafted.assumed).map(([key, value]) => `${key}=${value}`);
  return lines(
    assumed[0] && field('Assumed', `${assumed.join(', ')}; --answer changes these`),
    questionsView(drafted.questions),
    draftView(drafted),
  );
}
