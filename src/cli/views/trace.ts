import { nameOf } from '../../goal/state/standing.ts';
import { oneLine } from '../../goal/text.ts';
import { formatTime } from '../../goal/units.ts';
import { criterionView } from '../../goal/views/view.ts';
import { tellAct, tellOption, tellOrigins, tellPlan, tellProvider } from '../../loop/history/telling.ts';
import type { Trace } from '../../operations/inspecting/trace.ts';
import { indent, lines, paint } from '../terminal/output.ts';
import { criteriaLines } from './status.ts';

export function traceView(trace: Trace): string {
  const { slug, iteration, beganAt, phases, signals, cited, plans, act, problem, verdicts, standing } = trace;
  const { observe, orient, decide, risk, review } = phases;
  const section = (
    title: string,
    by: (typeof phases)[keyof typeof phases],
    rows: (string | undefined)[],
  ): string | false => {
    const shown = rows.flatMap((row) => (row ? oneLine(row, 600) : []));
    const heading = `\n${paint('bold', title)}${by ? paint('dim', `  ${oneLine(tellProvider(by.provider), 200)}`) : ''}`;
    return shown.length > 0 && `${heading}\n${indent(shown.join('\n'))}`;
  };
  const more = (observe?.document.signals ?? 0) - signals.length;
  return lines(
    `${paint('bold', `${slug}, iteration ${iteration}`)}  ${formatTime(beganAt)}`,
    section('Signals', observe, [
      ...[...signals, ...cited].map((signal) => `${signal.id}: ${signal.title} (${tellOrigins(signal)})`),
      more > 0 ? `and ${more} more` : observe && signals.length === 0 ? 'Nothing new.' : '',
      ...(observe?.document.gaps ?? []).map(({ source, problem: gap }) => `gap:${source}: ${gap}`),
    ]),
    section(
      'Claims',
      orient,
      (orient?.document.claims ?? []).map(({ text, cites }, at) => `${at + 1}. ${text} ← ${cites.join(', ')}`),
    ),
    section('Decision', decide, [
      ...plans.map(tellPlan),
      ...(decide?.document.options ?? []).map((option, at) => `${at + 1}. ${tellOption(option)}`),
      ...(risk?.document.risks ?? []).map(({ risk: text, severity }) => `Risk (${severity}): ${text}`),
    ]),
    act && section('Action', undefined, [tellAct(act, problem), act.said && `Its last words: ${act.said}`]),
    verdicts.length > 0 &&
      `\n${paint('bold', 'Verdicts')}\n${criteriaLines(verdicts.map((found) => criterionView({ id: found.criterion, by: 'command' }, found)))}`,
    section('Review', review, [review && `${review.document.next}: ${review.document.reason}`]),
    standing && `\nThen: ${nameOf(standing)}. ${oneLine(standing.detail, 600)}`,
  );
}
