import { stringify } from 'yaml';
import { oneLine } from '../../goal/text.ts';
import { type FleetGoal, MOST_LISTED } from '../../operations/fleet/steer.ts';
import type { OrderPreview, Submitted } from '../../operations/fleet/submit.ts';
import { field, indent, lines, paint } from '../terminal/output.ts';
import { widest } from './status.ts';

const NEXT: Record<string, string> = {
  approval: 'approve ID`, or `goalseal fleet reject ID',
  confirmation: 'approve ID`, or `goalseal fleet reject ID',
  disputed: 'approve ID`, or `goalseal fleet reject ID',
  unknown_effect: 'settle ID --happened`, or `--did-not-happen',
  budget: 'cancel ID`; then raise the budget, push and `goalseal fleet submit',
  waiting: 'resume ID',
  halted: 'resume ID',
  paused: 'resume ID',
};

/** Each contract is shown whole, since signing lets all of it run. */
export function ordersView({ goals, repository, commit, ledgers, setup, hasUncommitted }: OrderPreview): string {
  return lines(
    ...goals.map(({ slug, contract }) => `${paint('bold', slug)}\n${indent(stringify(contract, { lineWidth: 0 }))}`),
    field('Repository', repository),
    field('Commit', `${commit}${hasUncommitted ? ', without your uncommitted changes' : ''}`),
    field('Protected', 'what the checks rest on, as that commit has it'),
    setup !== undefined && field('Set-up', `$ ${setup}`),
    field('Ledgers', `${ledgers}: whoever can read it can read the redacted output of checks and agents`),
  );
}

export function submittedView(goals: Submitted[]): string {
  const width = widest(goals.map(({ id }) => id));
  return lines(
    ...goals.map(({ id, isNew }) => `${id.padEnd(width)}  ${isNew ? 'submitted' : 'was submitted before'}`),
    'Next: `goalseal fleet status` shows how they stand.',
  );
}

function nameOf({ status, reason }: Pick<FleetGoal, 'status' | 'reason'>): string {
  return oneLine(reason ? `${status} (${reason})` : status, 40);
}

export function outcomeText(goal: Pick<FleetGoal, 'status' | 'reason' | 'detail'>): string {
  return `${nameOf(goal)}${goal.detail ? `: ${oneLine(goal.detail, 600)}` : ''}`;
}

export function fleetListView(goals: FleetGoal[]): string {
  if (goals.length === 0) return 'The fleet has no goals. Submit one: goalseal fleet submit SLUG';
  const [ids, names] = [widest(goals.map(({ id }) => id)), widest(goals.map(nameOf))];
  return lines(
    ...goals.map((goal) => {
      const { id, criteria = [], problem, worker } = goal;
      const met =
        criteria.length > 0
          ? `${criteria.filter(({ verdict }) => verdict === 'met').length}/${criteria.length} met`
          : '';
      return `${id.padEnd(ids)}  ${nameOf(goal).padEnd(names)}  ${met}  ${oneLine(worker ?? problem ?? '', 100)}`.trimEnd();
    }),
    goals.length === MOST_LISTED && `These are the newest ${MOST_LISTED}.`,
  );
}

export function fleetGoalView(goal: FleetGoal): string {
  const {
    id,
    status,
    reason,
    criteria = [],
    cost,
    worker,
    problem,
    refused,
    checkpoint,
    branchCommit,
    withheld,
  } = goal;
  const branchNote = branchCommit ? ` at ${branchCommit}` : ', once a run has ended with changes';
  const next = NEXT[reason ?? ''] ?? NEXT[status];
  return lines(
    `${paint('bold', id)}: ${outcomeText(goal)}`,
    problem && field('Problem', problem),
    refused && field('Refused', `The last answer did nothing. ${refused}`),
    criteria[0] && field('Criteria', criteria.map((one) => `${one.id}: ${one.verdict.replace('_', ' ')}`).join('\n')),
    cost && field('Cost', cost),
    worker && field('Worker', worker),
    field('Repository', goal.repository),
    checkpoint ? field('Branch', goal.branch + branchNote) : null,
    withheld && field('Withheld', `Ignored files, and files that hold a secret, are not pushed.\n${withheld}`),
    status === 'failed'
      ? 'Next: mend the cause, and submit it again. At the same commit it carries on from its ledger.'
      : next && `Next: \`goalseal fleet ${next.replaceAll('ID', id)}\``,
  );
}
