import {
  dayOf,
  driftLines,
  nameOfMilestone,
  partsOf,
  progressOf,
  standingOfMilestone,
} from '../../goal/horizon/words.ts';
import { nameOf } from '../../goal/state/standing.ts';
import { oneLine } from '../../goal/text.ts';
import type { CheckOut } from './check-out.ts';
import type { HorizonStatus } from './status.ts';

const MOST_LINE_BYTES = 1000;

/** For a person and a model alike. */
export function statusReport(goal: HorizonStatus): string {
  const { horizon, handOffs, blockers } = goal;
  const [last] = handOffs;
  return [
    progressReport(goal),
    ...section('Blockers', blockers),
    ...section(
      'Assumptions',
      horizon.assumptions.map(({ number, text, refuted }) => `${number}. ${text}${refuted ? ' (refuted)' : ''}`),
    ),
    ...(last
      ? section(
          `Hand-off ${last.number}, ${dayOf(last.at)}`,
          partsOf(last).map((part) => part.join(': ')),
        )
      : []),
  ].join('\n');
}

export function checkOutReport(goal: CheckOut): string {
  const unchecked = goal.unchecked ? ` The checks did not run: ${goal.unchecked}.` : '';
  return `Recorded hand-off ${goal.handOffs[0]?.number}.${unchecked}\n${progressReport(goal)}`;
}

function progressReport(goal: HorizonStatus): string {
  const { slug, title, horizon } = goal;
  const isLeftToConclude = goal.status === 'ready' && horizon.current === null;
  return [
    `${slug}: ${nameOf(goal)}, ${progressOf(horizon)}`,
    title,
    ...horizon.milestones.map(
      (one) =>
        `  ${one.metAt ? '✓' : '·'} ${nameOfMilestone(one)}: ${oneLine(standingOfMilestone(one), MOST_LINE_BYTES)}`,
    ),
    ...(horizon.projected ? [`At this rate the last is met on ${dayOf(horizon.projected)}.`] : []),
    ...(isLeftToConclude ? [`\`goalseal run ${slug}\` sees to the rest.`] : []),
    ...section('Drift', driftLines(horizon)),
  ].join('\n');
}

function section(heading: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${heading}:`, ...items.map((item) => `  ${oneLine(item, MOST_LINE_BYTES)}`)] : [];
}
