import type { Contract } from '../../goal/contract/contract.ts';
import { dayOf, nameOfMilestone, partsOf, progressOf, standingOfMilestone } from '../../goal/horizon/words.ts';
import { fill, tagged } from '../../goal/markup.ts';
import { nameOf } from '../../goal/state/standing.ts';
import { byteLength, oneLine } from '../../goal/text.ts';
import template from './brief.md';
import type { HorizonStatus } from './status.ts';

/** With the newline that ends it, under 2 KB. */
const MAX_BYTES = 1990;

/** What a conversation that knows nothing needs in order to carry on. */
export function briefOn(goal: HorizonStatus, contract: Contract, changes: readonly string[]): string {
  const lines = linesOn(goal, contract, changes).flatMap(([label, text]) => (text ? `${label}: ${text}` : []));
  const framed = (body: string): string => fill(template, { horizon: tagged('horizon', body) }).trimEnd();
  return framed(sharing(MAX_BYTES - byteLength(framed('')), lines).join('\n'));
}

function linesOn(goal: HorizonStatus, contract: Contract, changes: readonly string[]): [label: string, text: string][] {
  const { slug, horizon, handOffs, blockers } = goal;
  const current = horizon.milestones.find(({ id }) => id === horizon.current);
  const open = goal.criteria.flatMap(({ id, verdict }) => (verdict === 'met' ? [] : id));
  const commands = contract.criteria.flatMap(({ id, run, holdout }) =>
    run && !holdout && current?.criteria.some((one) => one.id === id && !one.met) ? `${id}: \`${run}\`` : [],
  );
  const [last] = handOffs;
  return [
    [`Horizon ${slug}`, `${nameOf(goal)}, ${progressOf(horizon)}`],
    ['Objective', contract.objective],
    ['Constraints', contract.constraints?.join(' ') ?? ''],
    current
      ? [`Current milestone ${nameOfMilestone(current)}`, standingOfMilestone(current)]
      : [
          'Every milestone is met. Still open',
          open.join(', ') || (goal.status === 'ready' ? 'a check-out, which concludes it' : ''),
        ],
    ['Its commands', commands.join('; ')],
    ['Last hand-off', last ? dayOf(last.at) : 'none yet'],
    ...(last ? partsOf({ ...last, blocked: '' }) : []),
    ['Blockers', blockers.join('; ') || 'none'],
    ['Changed since', changes.join('; ') || 'nothing'],
    ['Drift', horizon.drift.map(({ cause }) => cause).join(' ')],
    ['Assumptions', horizon.assumptions.flatMap((one) => (one.refuted ? [] : `(${one.number}) ${one.text}`)).join(' ')],
  ];
}

/** The shortest go first, so that the room which they leave passes to the rest. */
function sharing(bytes: number, lines: readonly string[]): string[] {
  // Escaping can lengthen text, so the cut comes after it.
  const fitted = lines.map((line) => ({ text: tagged('line', oneLine(line, bytes)).split('\n')[1] ?? '' }));
  let room = bytes;
  for (const [rank, line] of fitted.toSorted((a, b) => byteLength(a.text) - byteLength(b.text)).entries()) {
    line.text = oneLine(line.text, Math.floor(room / (lines.length - rank)) - 1);
    room -= byteLength(line.text) + 1;
  }
  return fitted.map(({ text }) => text);
}
