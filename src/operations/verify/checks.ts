import { failingPart } from '../../checks/excerpt.ts';
import { amended, type CheckResult, isMet } from '../../checks/run-check.ts';
import type { Contract } from '../../goal/contract/contract.ts';
import { termsOf } from '../../goal/contract/terms.ts';
import type { Receipt } from '../../goal/receipt/receipt.ts';
import { oneLine } from '../../goal/text.ts';
import { type CriterionView, criterionView } from '../../goal/views/view.ts';

const EXCERPT_BYTES = 2000;

/** `output` is the failing part of what the check printed. */
export type Rechecked = CriterionView & { output: string };

/** A pass that shows less than the criterion asks is no pass. A failure stands. */
export function fallsShort(result: CheckResult, why: string): CheckResult {
  if (!isMet(result)) return result;
  return amended(result, {
    verdict: 'unverified',
    summary: `not re-checked in full: ${why} (${result.finding.summary})`,
  });
}

/** Every criterion of the contract. One without a result gets the receipt's word, marked as only that. */
export function criteriaViews(contract: Contract, results: CheckResult[], receipt: Receipt | null): Rechecked[] {
  return termsOf(contract).criteria.map((criterion) => {
    const result = results.find(({ finding }) => finding.criterion === criterion.id);
    if (result) {
      const { finding, output } = result;
      const shown = isMet(result) || finding.secret ? '' : failingPart(output, EXCERPT_BYTES);
      return { ...criterionView(criterion, { ...finding, strength: 'proved' }), output: shown };
    }
    const isHeldOut = contract.criteria.some(({ id, holdout }) => id === criterion.id && holdout);
    const claim = receipt?.criteria.find(({ id }) => id === criterion.id);
    const why = isHeldOut ? 'its held-out files are only where it was signed' : 'it has no command to run';
    const said = claim ? `; the receipt says "${oneLine(claim.evidence, 200)}"` : '';
    return { ...criterionView(criterion, { summary: `not re-checked: ${why}${said}` }), output: '' };
  });
}
