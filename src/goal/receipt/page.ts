import { inline, page, table } from '../markup.ts';
import { count, listOf, oneLine } from '../text.ts';
import type { Receipt } from './receipt.ts';

const MOST_LISTED = 8;

/** A receipt on one page, for a pull request. */
export function receiptPage(receipt: Receipt): string {
  const { slug, contract, signed, criteria, masked, flaky, adopted, cost, isolation, chain } = receipt;
  const { objective, constraints, editable } = contract.terms;
  const amended = signed.revision > 1 ? `, revision ${signed.revision}` : '';
  const facts: [string, string | false][] = [
    ['Signed', `by ${signed.by} (unauthenticated) at ${signed.at}${amended}`],
    ['Constraints (not checked)', typeof constraints === 'string' && listOf(constraints.split('\n'), MOST_LISTED)],
    ['Protected', count(Object.keys(receipt.protected.asSigned).length, 'file')],
    ['Editable', typeof editable === 'string' && listOf(editable.split('\n'), MOST_LISTED)],
    ['Masked attempts', some(masked, (it) => `iteration ${it.iteration}, ${it.criterion} (${it.files})`)],
    ['Adopted test changes', some(adopted, ({ change, by }) => `${change} (by ${by})`)],
    ['Flaky tests', some(flaky, ({ test, why }) => `${test} (${why})`)],
    ['Cost', cost.summary],
    ['Agent', some(isolation.agents, agentText)],
    ['Checks', `${sandboxText(isolation.checks.sandbox)}, sealed in a ${isolation.checks.copy} copy`],
    ['Contract', contract.digest],
    ['Tree', receipt.tree],
    ['Chain', `${count(chain.events, 'event')}, head ${chain.head}`],
  ];
  return page([
    `# Receipt: ${inline(slug)}`,
    `**Done.** ${inline(oneLine(String(objective), 600))}`,
    table(
      ['Criterion', 'Check', 'Strength', 'Evidence'],
      criteria.map(({ id, check, strength, evidence }) => [id, oneLine(check, 200), strength, evidence]),
    ),
    facts.flatMap(([name, text]) => (text ? `- **${name}:** ${inline(text)}` : [])).join('\n'),
    `This page is a claim. To check it, run \`goalseal verify ${slug} --base BRANCH\`.`,
  ]);
}

function some<Item>(items: readonly Item[], describe: (item: Item) => string): string {
  return listOf(items.map(describe), MOST_LISTED) || 'none';
}

function agentText({ name, sandboxed, outwardBlocked }: Receipt['isolation']['agents'][number]): string {
  return `${name} (${sandboxed ? 'sandboxed' : 'no sandbox'}; push and deploy ${outwardBlocked ? '' : 'not '}blocked)`;
}

function sandboxText(sandbox: string | null): string {
  return sandbox ? `sandboxed by ${sandbox}` : 'no sandbox';
}
