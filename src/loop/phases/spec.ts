import { halted } from '../../goal/state/standing.ts';
import { knownOf } from '../consulting/known.ts';
import { finish, reason } from '../consulting/reason.ts';
import instructions from '../prompts/spec.md';
import type { Run } from '../runner.ts';

/** Has a strategy and a specification written, which then wait for a person. */
export async function spec(run: Run): Promise<void> {
  const reasoned = await reason(run, 'spec', { instructions, known: knownOf(run.goal, true), needsModel: true });
  if (!reasoned) return;
  const { provider, answer } = reasoned;
  if (answer) return finish(run, { phase: 'spec', provider, count: answer.slices.length }, answer);
  run.runner.record({
    type: 'hold',
    ending: halted('agent_failed', `No specification was written: ${provider.reason}`),
  });
}
