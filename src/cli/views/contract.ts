import { contractChanges } from '../../goal/contract/amendment.ts';
import type { Contract, Criterion } from '../../goal/contract/contract.ts';
import { firstBytes } from '../../goal/text.ts';
import { formatCount } from '../../goal/units.ts';
import { budgetText, unwrittenText, withheldText } from '../../goal/views/preview-words.ts';
import type { Draft } from '../../operations/drafting/new.ts';
import type { SigningPreview } from '../../operations/running/sign.ts';
import { field, indent, lines, paint } from '../terminal/output.ts';
import { describeGrants } from './access.ts';
import { adoptionView, patchView } from './changes.ts';
import { horizonFields } from './horizon.ts';
import { widest } from './status.ts';
import { workingsView } from './workings.ts';

const OBJECTIVE_BYTES = 1200;

export function draftView({ slug, file, criteria, complete }: Draft): string {
  return lines(
    `Wrote ${file}.`,
    criteria.length > 0 && field('Done when', criteriaText(criteria)),
    `Next: ${complete ? 'look it over' : 'fill it in'}, then run \`goalseal sign ${slug}\`.`,
  );
}

/** Every command is shown whole, since signing lets it run. */
export function signingView(preview: SigningPreview): string {
  const { slug, root, contract, terms, unwritten, withheld, amendment } = preview;
  const { objective, constraints, criteria, editable, flaky, scope } = contract;
  const adoption = amendment && adoptionView(amendment.adopts);
  const shown = firstBytes(objective, OBJECTIVE_BYTES);
  const more = objective.length - shown.length;
  return lines(
    field('Goal', `${slug}, in ${root}`),
    field('Objective', more > 0 ? `${shown}… (${formatCount(more)} more characters in the file)` : objective),
    constraints?.[0] && field('Constraints', constraints.join('\n')),
    field('Done when', criteriaText(criteria)),
    ...horizonFields(terms.horizon).map(([label, text]) => field(label, text)),
    workingsView(contract),
    field('Protected', preview.protected.join('\n') || 'nothing'),
    editable?.[0] && field('Editable', editable.join(', ')),
    unwritten[0] && field('Unwritten', unwrittenText(unwritten)),
    flaky?.[0] && field('Flaky', `${flaky.join(', ')}: these decide nothing`),
    field('Checks run', sandboxText(preview)),
    withheld[0] && field('Withheld', withheldText(withheld)),
    field('Scope', scope?.join(', ') ?? 'the whole project'),
    field('Budget', budgetText(terms)),
    questionsView(preview.questions),
    amendment && `\n${amendmentView(amendment.previous, contract)}`,
    adoption ? `\n${adoption}` : null,
    adoption
      ? `\nTo keep them as signed, do not agree. Put them back first, by hand or with \`goalseal rewind ${slug}\`.`
      : null,
  );
}

export function questionsView(questions: readonly string[]): string | null {
  return questions.length > 0 ? field('Ask yourself', questions.join('\n')) : null;
}

export function sandboxText({ isolation, contract }: Pick<SigningPreview, 'isolation' | 'contract'>): string {
  const { sandbox, writable = [] } = contract;
  const more = writable.map((path) => `, ${path}`).join('');
  const given = describeGrants(contract);
  if (isolation.sandbox) {
    const network = isolation.isNetworkOpen
      ? 'an open network, since no network namespace can be set up here'
      : 'no network but localhost and package registries';
    const limits = `with credential files hidden and ${network}`;
    return `in a sandbox (${isolation.sandbox}), writing only to the project, temporary and cache folders${more},\n${limits}${given}`;
  }
  const why =
    sandbox === false
      ? 'as the goal says'
      : `since none works here${process.platform === 'linux' ? ' (install bubblewrap)' : ''}`;
  return `with your rights and no sandbox, ${why}${given}`;
}

export function criteriaText(criteria: readonly Criterion[]): string {
  const width = widest(criteria.map(({ id }) => id));
  return criteria
    .map(({ id, run, ask, ...settings }) => {
      const notes = Object.entries(settings).map(
        ([key, value]) =>
          `${key}: ${Array.isArray(value) ? value.map((text) => JSON.stringify(text)).join(' and ') : value}`,
      );
      const other = ask === undefined ? notes.join(', ') : `you confirm: ${ask}`;
      const what = run === undefined ? other : `$ ${run}${notes[0] ? `   (${notes.join(', ')})` : ''}`;
      return `${id.padEnd(width)}  ${indent(what, width + 4).trimStart()}`;
    })
    .join('\n');
}

function amendmentView(previous: Contract, contract: Contract): string {
  const changes = contractChanges(previous, contract);
  if (!changes) return 'The contract has not changed since it was signed.';
  return lines(paint('bold', 'Changed since it was signed:'), indent(patchView(changes)));
}
