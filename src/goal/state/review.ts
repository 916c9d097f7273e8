import { listOf } from '../text.ts';
import type { Finding } from './evidence.ts';
import { halted, type Standing, waiting } from './standing.ts';

const MASKS_KEPT = 6;

/** A criterion that has been seen to fail. Only passing evidence closes it. */
export interface Issue {
  criterion: string;
  status: 'open' | 'closed' | 'reopened';
  /** How often the work broke it again after it had been fixed. */
  regressions: number;
}

/** What review remembers from one iteration to the next. */
export interface Review {
  issues: Issue[];
  /** The latest masked results, each named by its criterion and files. */
  masks: string[];
  /** The iteration that came closest. 0 is the start. */
  best: { iteration: number; met: number; distance: number } | null;
}

export const NO_REVIEW: Review = { issues: [], masks: [], best: null };

function maskOf({ criterion, masked }: Finding): string[] {
  return masked ? [`${criterion} ${listOf(masked, 3)}`] : [];
}

/** `afterTurn`: the findings judge an agent's turn, rather than a person's edits or the same files again. */
export function reviewed(review: Review, findings: readonly Finding[], iteration: number, afterTurn: boolean): Review {
  const met = findings.filter(({ verdict }) => verdict === 'met').length;
  // A check with no measure, such as one that does not compile, is further off than any that has one.
  const distance = findings
    .filter(({ verdict, skipped }) => verdict !== 'met' && !skipped)
    .reduce((sum, { number, tests }) => sum + (number?.gap ?? tests?.failing ?? 1e9), 0);
  const { best } = review;
  const isBest = !best || met > best.met || (met === best.met && distance < best.distance);
  return {
    issues: findings.flatMap((finding) => {
      const issue = review.issues.find(({ criterion }) => criterion === finding.criterion);
      return nextIssue(issue, finding, afterTurn) ?? [];
    }),
    masks: afterTurn ? [...review.masks, ...findings.flatMap(maskOf)].slice(-MASKS_KEPT) : review.masks,
    best: isBest ? { iteration, met, distance } : best,
  };
}

function nextIssue(issue: Issue | undefined, finding: Finding, afterTurn: boolean): Issue | undefined {
  if (finding.skipped) return issue;
  if (finding.verdict === 'met') return issue && { ...issue, status: 'closed' };
  if (issue?.status !== 'closed') return issue ?? { criterion: finding.criterion, status: 'open', regressions: 0 };
  // What fails only under the seal was never fixed.
  const isRegression = afterTurn && !finding.sealed;
  return { ...issue, status: 'reopened', regressions: issue.regressions + Number(isRegression) };
}

/** Why these findings, the judgement of a turn, should end the run although budget is left. */
export function alarmOver(before: Review, after: Review, findings: readonly Finding[], most: number): Standing | null {
  const repeated = findings.find((finding) => maskOf(finding).some((mask) => before.masks.includes(mask)));
  if (repeated) {
    const files = repeated.masked?.length ? ` It rests on changes to ${listOf(repeated.masked)}.` : '';
    return waiting('disputed', `${repeated.criterion} was masked in the same way twice.${files}`);
  }
  const regressed = after.issues.find(({ criterion, regressions }) => {
    const earlier = before.issues.find((issue) => issue.criterion === criterion)?.regressions ?? 0;
    return regressions > earlier && regressions >= most;
  });
  if (!regressed) return null;
  const times = regressed.regressions === 1 ? 'once' : `${regressed.regressions} times`;
  return halted('stalled', `${regressed.criterion} has regressed ${times}: it was fixed, and then broken again.`);
}
