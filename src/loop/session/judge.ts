import { standing } from '../../goal/state/standing.ts';
import type { Isolation } from '../../goal/state/turn.ts';
import { writeTrail } from '../history/trail.ts';
import { review } from '../phases/review.ts';
import { wasDisputeRejected } from '../proof/measure-restoring.ts';
import { sealOf } from '../proof/stored-seal.ts';
import { Runner } from '../runner.ts';
import { voidLapsedMarks } from './evidence.ts';
import type { HostedGoal } from './hosted.ts';

const IN_HOST: Isolation = {
  sandboxed: false,
  outwardBlocked: false,
  summary: "It worked in a host's own conversation, under whatever permissions its user gave it there.",
};

/** Concludes on the work that was just booked. Signed checks run only if a file has changed since they last did. */
export async function judge(hosted: HostedGoal, { afresh = false } = {}): Promise<void> {
  voidLapsedMarks(hosted);
  const { signature, stale } = hosted.state;
  // No snapshot shows a change elsewhere in the repository.
  const mayHaveChanged = (): boolean => stale || sealOf(hosted.goal).outside !== undefined;
  // The checks are also where the protected files of a resumed dispute are restored.
  const needsChecks = (): boolean => afresh || mayHaveChanged() || wasDisputeRejected(hosted.goal);
  if (hosted.isPursued && signature && needsChecks()) await runChecks(hosted);
  else hosted.execute({ type: 'judge_session' });
}

/** The conversation lends the lease to a runner, so that these checks are recorded and sealed as any others are. */
async function runChecks(hosted: HostedGoal): Promise<void> {
  const { goal } = hosted;
  goal.chain.audit();
  const { standing: before, agent } = hosted.state;
  const runner = goal.database.transaction(() => {
    hosted.suspend(standing('ready'));
    const choice = agent ?? { name: hosted.gauge.host };
    return Runner.begin(goal, { type: 'begin_run', agent: choice, isolation: IN_HOST, fresh: false });
  });
  try {
    if (runner) await review({ goal, runner, agent: null, watch: () => {} }, hosted.state.snapshot);
  } finally {
    runner?.end(before.status === 'running' ? before : standing('ready'));
    hosted.restartClock();
    writeTrail(goal);
  }
}
