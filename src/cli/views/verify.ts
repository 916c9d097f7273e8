import type { Verdict } from '../../goal/state/evidence.ts';
import { count, listOf, oneLine } from '../../goal/text.ts';
import type { Arrival, Verification, Verifications } from '../../operations/verify/shapes.ts';
import { field, lines, paint } from '../terminal/output.ts';
import { patchView } from './changes.ts';
import { criteriaText, sandboxText } from './contract.ts';
import { criteriaLines, outputsOf } from './status.ts';

const ANSWERS = {
  met: ['green', 'verified'],
  not_met: ['red', 'not verified'],
  unverified: ['yellow', 'could not be fully re-checked'],
} as const satisfies Record<Verdict, unknown>;

/** Every command is shown whole, since accepting lets it run. */
export function arrivalView({ slug, contract, isolation, patch }: Arrival): string {
  return lines(
    contract &&
      lines(
        paint('bold', `The contract of ${slug} comes with this branch. Nobody has signed it here.`),
        field('Objective', oneLine(contract.objective, 1200)),
        field('Done when', criteriaText(contract.criteria)),
        contract.editable?.[0] && field('Editable', contract.editable.join(', ')),
        contract.flaky?.[0] && field('Flaky', `${contract.flaky.join(', ')}: these decide nothing`),
        field('Checks run', sandboxText({ isolation, contract })),
      ),
    patch ? paint('bold', `The receipt of ${slug} claims that these changes to protected files were signed:`) : null,
    patch ? patchView(patch) : null,
  );
}

export function verificationView({ goals }: Verifications): string {
  return goals.map(goalView).join('\n\n');
}

function goalView(goal: Verification): string {
  const { slug, verdict, criteria, chain, signed, isSameTree, accepted, gaps, notes, isolation } = goal;
  const [colour, answer] = ANSWERS[verdict];
  const label = accepted?.reviewed === false ? ' (unreviewed)' : '';
  return lines(
    ...outputsOf(criteria),
    `${paint('bold', slug)}: ${paint(colour, answer)}${label}`,
    criteriaLines(criteria),
    ...gaps.map((gap) => `  ${paint('yellow', '?')} Not re-checked: ${gap}.`),
    '',
    field('Against', againstText(goal)),
    accepted && field(accepted.reviewed ? 'Accepted' : 'Unreviewed', listOf(accepted.files, 20)),
    signed && field('Signed by', `${oneLine(signed.by, 80)} (unauthenticated)`),
    isSameTree !== null &&
      field('Files', isSameTree ? 'those of the receipt' : "not the receipt's; checked as they are"),
    field('Chain', chain ? `${count(chain.events, 'event')}, whole; head ${chain.head}` : 'none on this machine'),
    field('Checks ran', isolation.sandbox ? `in a sandbox (${isolation.sandbox})` : 'with no sandbox'),
    ...notes,
  );
}

function againstText({ against, base }: Verification): string {
  if (against === 'ledger') return 'the protected files as signed on this machine';
  if (against === 'base') return `the protected files of the merge base, ${base?.slice(0, 12)}`;
  return "the branch's own word on what was signed; --base REF does not rely on that";
}
