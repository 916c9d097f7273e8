import type { Documents } from '../../goal/state/documents.ts';
import { count } from '../../goal/text.ts';
import { signalsOf } from '../../ledger/signals.ts';
import { documentOf } from '../consulting/context.ts';
import { knownOf } from '../consulting/known.ts';
import { finish, reason } from '../consulting/reason.ts';
import type { Goal } from '../goal.ts';
import instructions from '../prompts/orient.md';
import type { Run } from '../runner.ts';

const MOST_SIGNALS = 50;

/** Says what the observations mean for the goal. Every claim cites one. */
export async function orient(run: Run): Promise<void> {
  const reasoned = await reason(run, 'orient', { instructions, known: knownOf(run.goal, true) });
  if (reasoned) finish(run, { phase: 'orient', provider: reasoned.provider }, reasoned.answer ?? restated(run.goal));
}

/** With no model, the claims are the observations themselves. */
function restated(goal: Goal): Documents['orient'] {
  const { batch = '', signals = 0, gaps = [] } = documentOf(goal, 'observe') ?? {};
  const open = goal.state.evidence.filter(({ verdict }) => verdict !== 'met');
  return {
    summary: `${count(signals, 'new signal')}, ${count(gaps.length, 'gap')}, ${count(open.length, 'failing check')}.`,
    claims: [
      ...open.map(({ criterion, summary }) => ({ text: `${criterion}: ${summary}`, cites: [`check:${criterion}`] })),
      ...gaps.map(({ source, problem }) => ({ text: `${source}: ${problem}`, cites: [`gap:${source}`] })),
      ...signalsOf(goal.database, batch, MOST_SIGNALS).map(({ id, title }) => ({ text: title, cites: [id] })),
    ],
  };
}
