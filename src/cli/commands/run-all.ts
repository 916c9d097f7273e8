import { toMicroUsd } from '../../goal/units.ts';
import { type Integration, integrate } from '../../operations/parallel/integrate.ts';
import { type Batch, runAll } from '../../operations/parallel/run-all.ts';
import type { RunRequest } from '../../operations/running/run.ts';
import { project } from '../caller.ts';
import { given } from '../syntax/options.ts';
import { BatchProgress } from '../terminal/batch-progress.ts';
import { interrupts } from '../terminal/interrupts.ts';
import { lines, result, say } from '../terminal/output.ts';
import { watching } from '../terminal/progress.ts';
import { batchView, integrationView } from '../views/batch.ts';

export interface BatchFlags {
  jobs?: number;
  integrate?: boolean;
  iterations?: number;
  time?: number;
  tokens?: number;
  usd?: number;
}

function integrateNow(): Promise<Integration> {
  return watching((watch) => integrate(project(), { watch, interrupts }));
}

export async function integrateCommand(): Promise<void> {
  const integration = await integrateNow();
  result(integration, integrationView);
  process.exitCode = integration.status === 'done' ? 0 : 3;
}

export async function runAllCommand(request: Omit<RunRequest, 'watch'>, flags: BatchFlags): Promise<void> {
  const { jobs = 1, iterations, time, tokens, usd } = flags;
  const caps = given({ iterations, ms: time, tokens, microUsd: usd === undefined ? undefined : toMicroUsd(usd) });
  const progress = new BatchProgress();
  const batch = await runAll(project(), { ...request, jobs, caps, watch: (news) => progress.show(news) }).finally(() =>
    progress.close(),
  );
  // An integration that is refused must not take the summary of a night's work with it.
  const failed = (error: unknown): never => {
    say(batchView(batch));
    throw error;
  };
  const integration = flags.integrate && !batch.stopped ? await integrateNow().catch(failed) : null;
  result({ ...batch, integration }, () => lines(batchView(batch), integration && `\n${integrationView(integration)}`));
  process.exitCode = Math.max(exitCodeOf(batch), integration?.status === 'waiting' ? 3 : 0);
}

/** The worst ending in the queue. A goal that is only held up by another takes no part. */
function exitCodeOf({ goals, cutShort }: Batch): number {
  const open = goals.filter(({ queued, status, obstacle }) => queued && (status !== 'done' || obstacle));
  if (open.length === 0) return 0;
  const endings = open.filter(({ isHeldUp }) => !isHeldUp);
  return !cutShort && endings.every(({ status, obstacle }) => status === 'waiting' && !obstacle) ? 3 : 4;
}
