import { readHostConfig } from '../../agents/host-config.ts';
import { hasFailed, type Trial } from '../../goal/state/course.ts';
import type { Documents } from '../../goal/state/documents.ts';
import type { Finding } from '../../goal/state/evidence.ts';
import { halted } from '../../goal/state/standing.ts';
import { evidenceFor, type GoalState, openCriteria, startOf } from '../../goal/state/state.ts';
import { listOf, oneLine } from '../../goal/text.ts';
import { recordRun } from '../../ledger/action-stats.ts';
import { redactPatch } from '../../ledger/redaction.ts';
import { sharePlan } from '../actions/plan-steps.ts';
import { workOf } from '../actions/steps.ts';
import { knownOf } from '../consulting/known.ts';
import { finish, reason } from '../consulting/reason.ts';
import type { Goal } from '../goal.ts';
import { recordLinks } from '../horizon.ts';
import instructions from '../prompts/review.md';
import { hostConfigTrespass, isInPlace } from '../proof/aftermath.ts';
import { storeRound } from '../proof/checking.ts';
import { backUpExcludedFiles, scanAfterChecks } from '../proof/excluded-files.ts';
import { measureRestoring, restoreAfterHalt } from '../proof/measure-restoring.ts';
import { discardCopies, siteOf } from '../proof/site.ts';
import type { Run } from '../runner.ts';

const REDACTION_NOTE = 'goalseal replaced secrets in this diff with [redacted …]. The files hold the values.\n';

/** Runs the checks and lets the core conclude. `known` is a snapshot that was only just taken. */
export async function review({ goal, runner, watch, keeper }: Run, known?: string): Promise<void> {
  const snapshot = known ?? (await goal.snapshots.take());
  if (!known) await backUpExcludedFiles(goal, snapshot);
  const hostConfig = readHostConfig(goal.root, goal.env);
  const site = { ...siteOf(goal, goal.contract, watch, runner.signal), describeClone: keeper?.describeClone };
  const checked = await measureRestoring(goal, site, snapshot, watch);
  if (isInPlace(goal)) scanAfterChecks(goal, 'check');
  // A round that was cut short says nothing about the work.
  if (!runner.mayGoOn()) return;
  recordLinks(goal);

  const { trial } = goal.state.course;
  const { standing } = goal.database.transaction(() => {
    const state = runner.record({
      type: 'record_checks',
      round: storeRound(goal, site, checked.snapshot, checked),
      // Checks run the agent's code.
      trespass: hostConfigTrespass(goal, hostConfig),
      killSwitch: runner.killSwitch,
    });
    if (trial) learnFrom(goal, trial, state);
    return state;
  });
  if (goal.contract.actions?.length) sharePlan(goal);
  await restoreAfterHalt(goal, site, watch);
  if (standing.status === 'done') discardCopies(goal);
}

function learnFrom({ contract, database, chain }: Goal, { step, ms }: Trial, { course }: GoalState): void {
  const action = contract.actions?.find(({ id }) => id === step.action);
  const succeeded = !hasFailed(course, step.action);
  // A step that a person settled was never timed.
  if (action && ms > 0) recordRun(database, chain.entry.folder, workOf(action), succeeded, ms);
}

/** Has a model review the work and judge `rubrics`. It can push back, and can never pass a red check. */
export async function judge(run: Run, rubrics: readonly string[]): Promise<void> {
  const { goal, runner } = run;
  const { state, snapshots, contract } = goal;
  const needsModel = rubrics.length > 0;
  const began = startOf(state);
  const diff = needsModel || contract.phases?.review ? await snapshots.store.patch(began, state.snapshot, 'patch') : '';
  const redactedDiff = redactPatch(diff, goal.env);
  const context = { diff: redactedDiff === diff ? diff : REDACTION_NOTE + redactedDiff, judge: rubrics.join(', ') };
  const reasoned = await reason(run, 'review', {
    instructions,
    context,
    needsModel,
    known: knownOf(goal, true, rubrics),
  });
  if (!reasoned) return;
  const { provider, answer = fromEvidence(state) } = reasoned;
  if (needsModel && !reasoned.answer) {
    const ending = halted('agent_failed', `Nobody judged ${listOf(rubrics)}: ${provider.reason}`);
    return void runner.record({ type: 'hold', ending });
  }
  const attested = answer.verdicts.flatMap(({ criterion, verdict, reason: why, evidence }): Finding[] => {
    const summary = `${oneLine(why, 700)}${evidence.length > 0 ? ` [${listOf(evidence, 3)}]` : ''}`;
    return rubrics.includes(criterion) ? [{ criterion, verdict, summary }] : [];
  });
  const objection = answer.next === 'amend' ? oneLine(answer.reason, 1000) : undefined;
  finish(run, { phase: 'review', provider, attested }, answer, { objection });
  if (goal.state.standing.status === 'done') discardCopies(goal);
}

function fromEvidence(state: GoalState): Documents['review'] {
  const open = openCriteria(state).map(({ id }) => id);
  return {
    verdicts: state.terms.criteria.map(({ id }) => {
      const found = evidenceFor(state, id);
      const { verdict = 'unverified', summary = 'not checked yet' } = found ?? {};
      return { criterion: id, verdict, reason: summary, evidence: found ? [`check:${id}`] : [] };
    }),
    next: open.length > 0 ? 'continue' : 'close',
    reason: open.length > 0 ? `Still open: ${listOf(open)}.` : 'Every criterion is met.',
  };
}
