import { setTimeout as sleep } from 'node:timers/promises';
import { wrongStatus } from '../../goal/machine/authority.ts';
import type { Phase } from '../../goal/state/cycle.ts';
import { isDue } from '../../goal/state/standing.ts';
import type { GoalState } from '../../goal/state/state.ts';
import type { AgentChoice } from '../../goal/state/turn.ts';
import { allLeases } from '../../ledger/leases.ts';
import type { Goal } from '../../loop/goal.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { requireReceipt, writeTrail } from '../../loop/history/trail.ts';
import type { Keeper } from '../../loop/keeper.ts';
import { notify } from '../../loop/notify.ts';
import { discardCopiesIfFinal } from '../../loop/proof/site.ts';
import { runGoal } from '../../loop/run.ts';
import { claimFolder, heedStops, POLL_MS } from '../../loop/runner.ts';
import { type GoalStatus, status } from '../inspecting/status.ts';
import { openGoal } from '../open-goal.ts';
import { requirePredecessors } from '../parallel/after.ts';
import { enterWorktree, leaveBranch, recordRunBase, type Start } from '../parallel/worktree.ts';
import type { Project } from '../project.ts';
import { agentFor, hire, type Staff } from './staffing.ts';

const LONGEST_SLEEP_MS = 24 * 3600_000;

export interface RunRequest {
  slug?: string;
  agent: Partial<AgentChoice>;
  /** Whether to stay up until a rate limit resets. */
  wait: boolean;
  watch: Watcher;
  /** Called as work begins. Aborting the signal that it returns stops the goal. */
  interrupts(): AbortSignal;
  keeper?: Keeper;
  /** Go no further than this phase, or than one iteration. */
  through?: Phase | 'iteration';
  /** Work in a worktree of the goal's own. A batch says where its branch begins. */
  worktree?: boolean | Start;
}

/** Starts a goal that is ready or due. Any other is left as it is, and its status says what is needed. */
export async function run(project: Project, request: RunRequest): Promise<GoalStatus> {
  const slug = project.pick(request.slug);
  const before = project.stateOf(slug);
  if (!before.signature || before.standing.status === 'cancelled') throw wrongStatus(before, 'it cannot run');
  const opened = await openGoal(project, slug);
  if (opened.state.leased) claimFolder(opened);
  if (opened.state.standing.status === 'done') {
    writeTrail(opened);
    requireReceipt(opened);
    await leaveBranch(project, opened);
  }
  if (!isDue(opened.state.standing, Date.now())) return status(project, slug);
  const goal = await placeFor(project, opened, request);
  return carryOut(project, goal, await agentFor(project, goal, request), request, false);
}

async function placeFor(project: Project, goal: Goal, request: RunRequest): Promise<Goal> {
  const { worktree } = request;
  if (!worktree) return goal;
  // Whatever could refuse comes before there is a branch.
  requirePredecessors(project, goal);
  await agentFor(project, goal, request);
  return enterWorktree(project, goal, worktree === true ? undefined : worktree);
}

/** Runs a goal to its next ending, sleeping through rate limits with the lease given up. */
export async function carryOut(
  project: Project,
  goal: Goal,
  staff: Staff,
  { watch, wait, interrupts, keeper, through }: RunRequest,
  fresh: boolean,
): Promise<GoalStatus> {
  // A series starts again and again, on a chain that only grows.
  if (goal.state.terms.schedule) goal.chain.audit();
  else goal.chain.verify();
  requirePredecessors(project, goal);
  // Another goal's crashed turn is settled first, or this run's work would be laid to its agent.
  for (const { slug, folder } of allLeases(goal.database)) {
    if (folder === goal.chain.entry.folder) await openGoal(project, slug);
  }
  await recordRunBase(goal);
  const interrupt = interrupts();
  const work = { ...staff, watch, interrupt, keeper, through, hire: hire.bind(null, project, goal, staff.choice) };
  await runGoal(goal, { ...work, fresh });
  while (wait && (await sleptUntilReset(goal, watch, interrupt))) await runGoal(goal, { ...work, fresh: false });
  const problem = await notify(goal, keeper);
  if (problem) watch({ type: 'notice_failed', problem });
  // A notice's command may have stored the ignored inputs again.
  discardCopiesIfFinal(goal);
  requireReceipt(goal);
  await leaveBranch(project, goal);
  return status(project, goal.slug);
}

/** When the rate limit that a goal waits for ends, if that is soon enough to stay up for. */
export function rateLimitReset({ rateLimitsInARow, standing: { until } }: GoalState): number | null {
  return rateLimitsInARow > 0 && until !== null && until <= Date.now() + LONGEST_SLEEP_MS ? until : null;
}

async function sleptUntilReset(goal: Goal, watch: Watcher, interrupt: AbortSignal): Promise<boolean> {
  const { state } = goal;
  const until = rateLimitReset(state);
  if (until === null) return false;
  watch({ type: 'sleeping', state });
  while (heedStops(goal, interrupt).standing.until === until) {
    if (Date.now() >= until) return true;
    await sleep(POLL_MS);
  }
  writeTrail(goal);
  return false;
}
