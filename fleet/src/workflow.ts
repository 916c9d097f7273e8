import {
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  condition,
  continueAsNew,
  isCancellation,
  proxyActivities,
  setHandler,
  TimeoutFailure,
  upsertMemo,
  workflowInfo,
} from '@temporalio/workflow';
import type { Pulse, Report, Shift } from '../../src/operations/fleet/protocol.ts';
import { answerSignal, type Docket, type Memo, stopSignal } from './messages.ts';

const MOST_FAILURES_IN_A_ROW = 10;
const MOST_ANSWERS = 10;
const LONGEST_BACKOFF_MS = 5 * 60_000;

function note(memo: Omit<Memo, 'order'>): void {
  upsertMemo({ ...memo });
}

/** One goal: a shift whenever there is something to do, and a wait that costs nothing in between. */
export async function goalsealGoal(docket: Docket): Promise<Report> {
  const { workShift } = proxyActivities<{ workShift(shift: Shift): Promise<Report> }>({
    // The goal's own budget limits its time.
    startToCloseTimeout: '365 days',
    heartbeatTimeout: docket.patienceMs,
    // A shift is never run again. A new one reads the ledger, and so knows what the last one had begun.
    retry: { maximumAttempts: 1 },
    cancellationType: 'WAIT_CANCELLATION_COMPLETED',
  });
  let stoppable: CancellationScope | null = null;
  setHandler(answerSignal, (answer) => {
    docket.answers = [...docket.answers, answer].slice(-MOST_ANSWERS);
  });
  setHandler(stopSignal, (cause) => {
    // A stop wins over every answer that came before it.
    Object.assign(docket, { stop: cause, answers: [] });
    stoppable?.cancel();
  });
  const hasNews = (): boolean => docket.stop !== null || docket.answers.length > 0;

  for (let failures = 0; ; ) {
    const { order, answers, stop, last } = docket;
    note({ isIdle: false });
    stoppable = new CancellationScope();
    try {
      const report = await stoppable.run(() => workShift({ order, answers, stop, last }));
      failures = 0;
      docket.last = { report, beat: null };
      docket.answers = docket.answers.filter((answer) => !answers.includes(answer));
      if (stop !== null || report.status === 'halted' || report.reason === 'unknown_effect') docket.stop = null;
      note({ report, isIdle: report.status !== 'ready', problem: null });
      if (report.status === 'done' || report.status === 'cancelled') return report;
      if (report.status === 'draft') giveUp(report.detail);
      if (report.until !== null) await condition(hasNews, Math.max(1, report.until - Date.now()));
      else if (report.status !== 'ready') await condition(hasNews);
    } catch (error) {
      if (!(error instanceof ActivityFailure) && !isCancellation(error)) throw error;
      if (CancellationScope.current().consideredCancelled) throw error;
      const { cause } = error as ActivityFailure;
      docket.last = lastPulseOf(cause) ?? last;
      if (isCancellation(error)) continue;
      const problem =
        cause instanceof TimeoutFailure ? 'Its worker fell silent.' : (cause?.message ?? 'A shift failed.');
      note({ problem, report: docket.last?.report });
      if (++failures >= MOST_FAILURES_IN_A_ROW) giveUp(problem);
      await condition(() => docket.stop !== stop, Math.min(LONGEST_BACKOFF_MS, 500 * 2 ** failures));
    }
    if (workflowInfo().continueAsNewSuggested) return continueAsNew<typeof goalsealGoal>(docket);
  }
}

function lastPulseOf(cause: unknown): Pulse | null {
  if (cause instanceof TimeoutFailure) return cause.lastHeartbeatDetails as Pulse | null;
  return cause instanceof ApplicationFailure ? (cause.details?.[0] as Pulse | null) : null;
}

function giveUp(problem: string): never {
  note({ problem });
  throw ApplicationFailure.nonRetryable(problem);
}
