import type { Reasoning } from '../../goal/state/cycle.ts';
import type { Documents } from '../../goal/state/documents.ts';
import { count, oneLine } from '../../goal/text.ts';
import { viewOf } from '../../goal/views/view.ts';
import type { Happening } from '../../loop/happenings.ts';
import { tellPlan } from '../../loop/history/telling.ts';
import { indent, lines, paint } from '../terminal/output.ts';

const MOST_ROWS = 6;

const SUMMARIES: { [Phase in Reasoning]: (document: Documents[Phase]) => string[] } = {
  observe: ({ signals, gaps }) => [
    count(signals, 'new signal'),
    ...gaps.map(({ source, problem }) => `Gap in ${source}: ${problem}`),
  ],
  orient: ({ summary }) => [summary],
  spec: ({ slices }) => [`a specification in ${count(slices.length, 'slice')}`],
  decide: ({ options: [first] }) => [first ? `${first.title} ${first.rationale}` : 'nothing is left to do'],
  risk: ({ risks }) => [count(risks.length, 'risk'), ...risks.map(({ risk, severity }) => `${severity}: ${risk}`)],
  review: ({ next, reason }) => [`${next}: ${reason}`],
};

/** A phase boundary: what came of the phase, and where that leaves the goal. */
export function phaseView({ outcome, document, plan, state }: Extract<Happening, { type: 'phase_finished' }>): string {
  const { phase, provider, attested = [] } = outcome;
  const [first, ...rest] = SUMMARIES[phase](document as never).map((row) => oneLine(row, 400));
  const { owner, authority, cost, phase: next } = viewOf(state, Date.now());
  const rows = [
    provider.isFallback && `It fell back, since ${oneLine(provider.reason, 300)}`,
    plan && oneLine(tellPlan(plan), 1000),
    ...rest.slice(0, MOST_ROWS),
    ...attested.map(
      ({ criterion, verdict, summary }) => `${criterion}: ${verdict.replace('_', ' ')} (attested): ${summary}`,
    ),
    next && paint('dim', `Next: ${next}. Owner: ${owner}. Authority: ${authority}. Cost: ${cost}.`),
  ].filter((row) => typeof row === 'string');
  return lines(
    `${paint('bold', phase)} (${oneLine(provider.name, 40)}): ${first}`,
    rows.length > 0 && indent(rows.join('\n')),
  );
}
