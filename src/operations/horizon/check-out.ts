import type { HandOff } from '../../goal/horizon/record.ts';
import { wrongStatus } from '../../goal/machine/authority.ts';
import { Refusal } from '../../goal/refusal.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { oneLine, plain } from '../../goal/text.ts';
import { putText } from '../../ledger/blobs.ts';
import { refuseIfGuarded } from '../../ledger/guard.ts';
import type { Goal } from '../../loop/goal.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { requireReceipt, writeTrail } from '../../loop/history/trail.ts';
import { recordLinks } from '../../loop/horizon.ts';
import { notify } from '../../loop/notify.ts';
import { measure, storeRound } from '../../loop/proof/checking.ts';
import { discardCopies, siteOf } from '../../loop/proof/site.ts';
import { runtime } from '../../loop/runner.ts';
import { actorOf } from '../actor.ts';
import { openGoal } from '../open-goal.ts';
import { leaveBranch } from '../parallel/worktree.ts';
import type { Project } from '../project.ts';
import { toolContextOf } from '../tools/tool-context.ts';
import { writeHandOffNote, writeHorizonNote } from './notes.ts';
import { type HorizonStatus, horizonStatus, pickHorizon } from './status.ts';

const MAX_PART_LENGTH = 4000;
const MAX_ASSUMPTION_LENGTH = 300;
const MOST_ASSUMED = 10;

export interface CheckOutRequest extends Partial<HandOff> {
  slug?: string;
  assume?: string[];
  /** Numbers of assumptions that turned out false. `learned` says why. */
  refute?: number[];
  /** False only records the hand-off. */
  check?: boolean;
  watch: Watcher;
}

export interface CheckOut extends HorizonStatus {
  /** Why the checks did not run, if they did not. */
  unchecked: string | null;
}

/** Records a hand-off, which proves nothing, and then runs the signed checks, which may. */
export async function checkOut(project: Project, request: CheckOutRequest): Promise<CheckOut> {
  const slug = pickHorizon(project, request.slug);
  const { assume = [], refute = [] } = request;
  const handOff = handOffOf(request);
  refuseIfGuarded([...Object.values(handOff), ...assume].join('\n'), { what: 'The hand-off' }, toolContextOf(project));
  const goal = await openGoal(project, slug);
  if (isFinal(goal.state.standing)) throw wrongStatus(goal.state, 'it can no longer change');

  const snapshot = await goal.snapshots.take();
  const assumed = assume.map((text) => oneLine(text, 4 * MAX_ASSUMPTION_LENGTH)).filter(Boolean);
  const refuted = [...new Set(refute)].map((number) => ({ number, because: oneLine(handOff.learned, 300) }));
  goal.database.transaction(() => {
    const stored = putText(goal.database, JSON.stringify(handOff));
    const entry = { kind: 'checked_out', handOff: stored, snapshot, assumed, refuted } as const;
    goal.chain.execute({ type: 'note_horizon', entry }, actorOf(project));
  });
  // Checks can take long, and the conversation may end meanwhile.
  const [recorded] = (await horizonStatus(project, slug)).handOffs;
  if (recorded) writeHandOffNote(project, slug, recorded);

  const unchecked = request.check === false ? 'that was asked' : barToChecks(goal);
  if (!unchecked) await survey(goal, snapshot, request.watch);
  writeTrail(goal);
  if (goal.state.standing.status === 'done') await windUp(project, goal, request.watch);
  const status = await horizonStatus(project, slug);
  writeHorizonNote(project, status);
  return { ...status, unchecked };
}

function handOffOf(request: CheckOutRequest): HandOff {
  const { done = '', next = '', learned = '', blocked = '', assume = [], refute = [] } = request;
  const parts = Object.entries({ done, next, learned, blocked });
  const refusal = (message: string, fix: string): Refusal => new Refusal('bad_input', message, fix);
  const [long] = parts.find(([, text]) => text.length > MAX_PART_LENGTH) ?? [];
  if (long) throw refusal(`"${long}" is over ${MAX_PART_LENGTH} characters long.`, 'Put the detail in a note.');
  if (assume.length > MOST_ASSUMED || assume.some(({ length }) => length > MAX_ASSUMPTION_LENGTH)) {
    throw refusal(`A check-out takes ${MOST_ASSUMED} assumptions of ${MAX_ASSUMPTION_LENGTH} characters.`, 'Say less.');
  }
  const tidy = (text: string): string => plain(text).trim();
  const handOff = { done: tidy(done), next: tidy(next), learned: tidy(learned), blocked: tidy(blocked) };
  if (refute.length > 0 && !handOff.learned) throw refusal('A refutation needs its reason.', 'Give it as "learned".');
  if (Object.values(handOff).some(Boolean) || assume.length > 0) return handOff;
  throw refusal('The hand-off is empty.', 'Say what was "done", what is "next" or what was "learned".');
}

function barToChecks({ state, killSwitch }: Goal): string | null {
  if (state.leased) return 'a run is at work, and will check';
  return killSwitch === 'clear' ? null : 'goals/STOP bars them';
}

async function survey(goal: Goal, snapshot: string, watch: Watcher): Promise<void> {
  const { revision } = goal.signature;
  const site = siteOf(goal, goal.contract, watch);
  const checked = await measure(goal, site, snapshot);
  goal.database.transaction(() => {
    if (isFinal(goal.state.standing)) return;
    recordLinks(goal);
    const round = storeRound(goal, site, checked.snapshot, checked);
    const isStopped = goal.killSwitch !== 'clear';
    goal.chain.execute({ type: 'survey_horizon', round, revision, isStopped }, runtime());
  });
}

/** What the end of a run does for a goal that is done. */
async function windUp(project: Project, goal: Goal, watch: Watcher): Promise<void> {
  const problem = await notify(goal);
  discardCopies(goal);
  if (problem) watch({ type: 'notice_failed', problem });
  requireReceipt(goal);
  await leaveBranch(project, goal);
}
