import type { CheckOutcome } from '../../operations/running/check.ts';
import { lines, paint } from '../terminal/output.ts';
import { criteriaLines, outputsOf } from './status.ts';

export function checkView({ slug, met, criteria }: CheckOutcome): string {
  return lines(
    ...outputsOf(criteria),
    `${paint('bold', slug)}: ${met ? 'every criterion is met' : 'not met'}`,
    criteriaLines(criteria),
  );
}
