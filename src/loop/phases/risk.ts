import { knownOf } from '../consulting/known.ts';
import { finish, reason } from '../consulting/reason.ts';
import instructions from '../prompts/risk.md';
import type { Run } from '../runner.ts';

/** Looks for what the decision left unsaid. The risks go to whoever acts, and to whoever approves. */
export async function risk(run: Run): Promise<void> {
  const reasoned = await reason(run, 'risk', { instructions, known: knownOf(run.goal, true) });
  if (reasoned) finish(run, { phase: 'risk', provider: reasoned.provider }, reasoned.answer ?? { risks: [] });
}
