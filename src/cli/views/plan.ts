import type { PlannedStep } from '../../goal/state/course.ts';
import { linksOf } from '../../goal/state/course.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { formatDuration } from '../../goal/units.ts';
import { tellSteps } from '../../loop/history/telling.ts';
import type { PlanOutlook } from '../../operations/planning/plan.ts';
import { indent, lines, paint } from '../terminal/output.ts';
import { widest } from './status.ts';

export function planView({ slug, steps, cost, optimal, impasse, risks, fallbacks, history }: PlanOutlook): string {
  const width = widest(steps.map(({ action }) => action));
  const section = (title: string, rows: string[]): string | false =>
    rows.length > 0 && `\n${paint('bold', title)}\n${indent(rows.join('\n'))}`;
  const total =
    steps.length > 0 ? `total cost ${cost}${optimal ? '' : ', not proved the cheapest'}` : 'no step is left';
  return lines(
    `${paint('bold', slug)}: ${impasse ? `no plan reaches the goal. ${impasse}` : total}`,
    ...steps.map((step, at) => `${`${at + 1}.`.padStart(4)} ${step.action.padEnd(width)}  ${describeStep(step)}`),
    section(
      'Risks',
      risks.map(({ action, reach, remedy }) =>
        reach === 'outward'
          ? `${action} is outward, and waits for approval or a grant. To undo: ${oneLine(remedy, 300)}`
          : `${action} is irreversible, and waits for approval. Rollback: ${oneLine(remedy, 300)}`,
      ),
    ),
    section(
      'If a step fails',
      fallbacks.map(
        (other) =>
          `${other.failed}: ${other.steps ? `${tellSteps(other.steps)} (cost ${other.cost})` : 'no other way, so the goal halts'}`,
      ),
    ),
    section(
      'Plans so far',
      history.map((made) => `iteration ${made.iteration}, since ${oneLine(made.cause, 200)}: ${tellSteps(made.steps)}`),
    ),
  );
}

function describeStep({ cost, declared, learned, gives }: PlannedStep): string {
  const record =
    learned && `${learned.successes} of ${learned.runs} succeeded, in ${formatDuration(learned.meanMs)} on average`;
  return `cost ${cost}${record ? ` (declared ${declared}; ${record})` : ''}${gives[0] ? `, gives ${listOf(gives)}` : ''}`;
}

/** Ids hold only letters, digits, dots and dashes, so they are safe inside quotes. */
export function mermaidView({ steps, impasse }: PlanOutlook): string {
  const nodes = steps.map(({ action, cost, reach }, at) =>
    reach === 'local' ? `s${at}["${action} (${cost})"]` : `s${at}{{"${action} (${cost}), ${reach}"}}`,
  );
  const edges = linksOf(steps).map(({ from, to, fact }) => `s${from} -->|"${fact}"| s${to}`);
  const last = steps.flatMap((_, at) => (edges.some((edge) => edge.startsWith(`s${at} `)) ? [] : `s${at} --> goal`));
  return lines(
    'flowchart TD',
    indent([...nodes, `goal(["${impasse ? 'no plan' : 'goal'}"])`, ...edges, ...last].join('\n')),
  );
}
