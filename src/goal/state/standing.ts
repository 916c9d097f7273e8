export type WaitReason = 'approval' | 'confirmation' | 'blocked' | 'disputed' | 'unknown_effect' | 'until';
export type HaltReason = 'budget' | 'stalled' | 'stopped' | 'interrupted' | 'scope' | 'agent_failed';
export type Status = 'draft' | 'ready' | 'running' | 'paused' | 'waiting' | 'halted' | 'done' | 'cancelled';

/** A status with its cause. */
export interface Standing {
  status: Status;
  reason: WaitReason | HaltReason | null;
  /** What happened, in a sentence or two for a person. */
  detail: string;
  /** With the reason `until`: when the wait ends, in epoch milliseconds. */
  until: number | null;
  /** With the reason `budget`: an amendment has made room since, so `resume` is all that is left to do. */
  isBudgetRaised?: true;
}

export function standing(status: Exclude<Status, 'waiting' | 'halted'>, detail = ''): Standing {
  return { status, reason: null, detail, until: null };
}

export function halted(reason: HaltReason, detail: string): Standing {
  return { status: 'halted', reason, detail, until: null };
}

export function waiting(reason: WaitReason, detail: string, until: number | null = null): Standing {
  return { status: 'waiting', reason, detail, until };
}

export const INTERRUPTED: Standing = halted('interrupted', 'The runner ended without finishing. Its work is kept.');

export const BUDGET_RAISED: Standing = {
  ...halted('budget', 'The budget was spent, and has been raised.'),
  isBudgetRaised: true,
};

export function isFinal({ status }: Pick<Standing, 'status'>): boolean {
  return status === 'done' || status === 'cancelled';
}

/** Whether `run` may start the goal without a person's `resume`. */
export function isDue({ status, until }: Standing, now: number): boolean {
  return status === 'ready' || (status === 'waiting' && until !== null && until <= now);
}

export function nameOf({ status, reason }: Pick<Standing, 'status' | 'reason'>): string {
  return reason ? `${status} (${reason})` : status;
}

/** The command that moves the goal on, and what it will do. */
export function nextMove(slug: string, { status, reason, isBudgetRaised }: Standing): string | null {
  const run = (command: string): string => `\`goalseal ${command.replace('SLUG', slug)}\``;
  const resume = run('resume SLUG');
  switch (reason ?? status) {
    case 'draft':
      return `${run('sign SLUG')} shows the contract and asks you to sign it.`;
    case 'ready':
      return `${run('run SLUG')} carries it out.`;
    case 'running':
      return `${run('stop SLUG')} ends it now; ${run('pause SLUG')} lets this iteration finish.`;
    case 'confirmation':
      return `See ${run('diff SLUG')}, then ${run('approve SLUG')} or ${run('reject SLUG --reason "…"')}.`;
    case 'approval':
      return `${run('approve SLUG')} shows exactly what would run, and asks; or ${run('reject SLUG --reason "…"')}.`;
    case 'unknown_effect':
      return `Find out, then ${run('settle SLUG --happened')} or ${run('settle SLUG --did-not-happen')}.`;
    case 'blocked':
      return `${run('resume SLUG --note "…"')} passes your answer on.`;
    case 'disputed':
      return (
        `${run('approve SLUG')} shows the changed tests and adopts them. ` +
        `Or fix the goal and ${run('sign SLUG')}; or keep it, and ${run('resume SLUG --note "…"')}.`
      );
    case 'until':
      return `${run('run SLUG')} carries on after that time; ${resume} does so now.`;
    case 'budget':
      if (isBudgetRaised) return `${resume} carries on.`;
      return `Raise the budget in goals/${slug}/goal.yaml, then ${run('sign SLUG')} and ${resume}.`;
    case 'stalled':
      return `See ${run('diff SLUG')}, then ${run('resume SLUG --note "…"')} with a hint, or ${run('rewind SLUG --to best')}.`;
    case 'scope':
      return `See ${run('diff SLUG')}. ${run('rewind SLUG')} undoes the work; ${resume} accepts it and carries on.`;
    case 'agent_failed':
      return `Fix the cause, then ${resume}.`;
    case 'done':
      return `${run('diff SLUG')} shows the work.`;
    case 'cancelled':
      return null;
    default:
      return `${resume} carries on.`;
  }
}
