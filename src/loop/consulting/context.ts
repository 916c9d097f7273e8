import type { Reasoning } from '../../goal/state/cycle.ts';
import type { Documents } from '../../goal/state/documents.ts';
import type { Signal } from '../../goal/state/signal.ts';
import { signalsOf } from '../../ledger/signals.ts';
import type { Goal } from '../goal.ts';
import { tellProvenance } from '../history/telling.ts';
import type { PromptContext } from './briefing.ts';

const MOST_SIGNALS = 2000;
const EARLIER_ITERATIONS = 10;

/** What the iteration under way has from a phase. */
export function documentOf<Phase extends Reasoning>(goal: Goal, phase: Phase): Documents[Phase] | null {
  const { spec, cycle } = goal.state;
  const digest = phase === 'spec' ? spec?.document : cycle.documents[phase];
  return digest === undefined ? null : goal.document<Documents[Phase]>(digest);
}

/** Names the signals of one iteration. A quiet occurrence takes no iteration, so the occurrence is part of it. */
export function batchOf({ chain, state }: Goal, iteration = state.usage.iterations + 1): string {
  return `${chain.entry.id}/${state.occurrence.number}/${iteration}`;
}

/** What the phases so far have to say to the next one, by the name of its place in a prompt. */
export function contextOf(goal: Goal, { isInFull = false } = {}): PromptContext {
  const { database, state } = goal;
  const [observed, oriented] = [documentOf(goal, 'observe'), documentOf(goal, 'orient')];
  const [decided, risked] = [documentOf(goal, 'decide'), documentOf(goal, 'risk')];
  const { phases = {} } = goal.contract;
  const last = state.usage.iterations;
  const before = Array.from(
    { length: state.terms.phases.includes('observe') ? EARLIER_ITERATIONS : 0 },
    (_, at) => last - at,
  );
  const earlier = before.flatMap((iteration) => signalsOf(database, batchOf(goal, iteration), MOST_SIGNALS / 10));
  const [chosen] = decided?.options ?? [];
  return {
    signals: [
      ...(observed?.gaps ?? []).map(({ source, problem }) => `[gap:${source}] ${problem}`),
      ...(observed ? signalsOf(database, observed.batch, MOST_SIGNALS).map(describeSignal) : []),
      ...(observed && observed.signals > MOST_SIGNALS ? [`${observed.signals - MOST_SIGNALS} more are left out.`] : []),
    ].join('\n\n'),
    earlier: earlier.map(describeSignal).join('\n\n'),
    // The built-in orientation only repeats the signals and the checks.
    orientation: oriented && (isInFull || phases.orient || phases.decide) ? describeOrientation(oriented) : '',
    decision: [
      isInFull || phases.decide || phases.risk ? chosen && `${chosen.title} Why: ${chosen.rationale}` : '',
      ...(risked?.risks ?? []).map(({ risk, severity }) => `Risk (${severity}): ${risk}`),
    ]
      .filter(Boolean)
      .join('\n'),
  };
}

function describeSignal(signal: Signal): string {
  return `[${signal.id}] ${signal.title}\n${tellProvenance(signal)}\n${signal.text}`.trimEnd();
}

function describeOrientation({ summary, claims }: Documents['orient']): string {
  return [summary, ...claims.map(({ text, cites }, at) => `${at + 1}. ${text} [${cites.join(', ')}]`)].join('\n');
}
