import { termsOf } from '../../goal/contract/terms.ts';
import type { HorizonView } from '../../goal/horizon/view.ts';
import { Refusal } from '../../goal/refusal.ts';
import { isFinal } from '../../goal/state/standing.ts';
import type { GoalState } from '../../goal/state/state.ts';
import type { ExcludedSummary } from '../../goal/state/turn.ts';
import { summarizeExcludedChanges } from '../../goal/views/excluded-changes.ts';
import { withDrift } from '../../goal/views/health.ts';
import { type GoalView, viewOf } from '../../goal/views/view.ts';
import { digestOf } from '../../ledger/digest.ts';
import { leaseOn } from '../../ledger/leases.ts';
import { stateNow } from '../../loop/liveness.ts';
import { listExcludedChanges } from '../../loop/proof/excluded-changes.ts';
import { describeMissingReceipt } from '../../loop/proof/missing-receipt.ts';
import { goalFileText, readGoalFile } from '../../workspace/goal-folder.ts';
import type { GoalFile } from '../goal-file.ts';
import type { Project } from '../project.ts';

export interface GoalStatus extends GoalView {
  /** The goal file no longer says what was signed. The signed contract governs all the same. */
  fileDiffers: boolean;
  /** Where the work is, if the goal has been run in a worktree. That is removed once the goal has ended. */
  branch?: { name: string; worktree: string | null; leftovers?: string; omitted?: string[] };
  /** Ignored and oversize files that the work deleted or changed, if there are any. */
  excluded?: ExcludedSummary;
  /** Only for a goal that is signed with milestones. */
  horizon?: HorizonView;
}

export async function status(project: Project, named?: string): Promise<GoalStatus> {
  const slug = project.pick(named);
  const chain = project.chainOf(slug);
  const branch = chain?.entry.branch;
  const state = currentState(project, slug);
  const view = await statusOf(project, slug, state);
  const excluded = chain && summarizeExcludedChanges(listExcludedChanges(chain));
  if (excluded) view.excluded = excluded;
  if (state.terms.horizon) {
    const file = view.fileDiffers ? await tryGoalFile(project, slug) : null;
    const written = file && !(file instanceof Refusal) ? file.contract.criteria.map(({ id }) => id) : [];
    view.horizon = (await import('../horizon/survey.ts')).surveyOf(project, slug, written);
    view.health = withDrift(view.health, view.horizon?.drift);
  }
  if (!branch) return { ...view, next: describeMissingReceipt(project.root, state) ?? view.next };
  const { name, worktree, leftovers, omitted } = branch;
  return { ...view, branch: { name, worktree: worktree?.root ?? null, leftovers, omitted } };
}

async function statusOf(project: Project, slug: string, state: GoalState): Promise<GoalStatus> {
  const { signature } = state;
  if (state.session && !signature) return { ...viewOf(state), fileDiffers: false };
  if (signature?.file === digestOf(goalFileText(project.root, slug)))
    return { ...viewOf(state, Date.now()), fileDiffers: false };

  const file = await tryGoalFile(project, slug);
  const isValid = !(file instanceof Refusal);
  if (signature)
    return {
      ...viewOf(state, Date.now()),
      fileDiffers: !isValid || digestOf(JSON.stringify(file.contract)) !== signature.contract,
    };
  const draft = isValid
    ? viewOf({ ...state, terms: termsOf(file.contract) })
    : { ...viewOf(state), detail: file.message };
  if (isValid && readGoalFile(project.root, slug, 'receipt.json')) {
    draft.detail = 'It comes with a receipt from elsewhere, which is only a claim until it is verified.';
    draft.next = `\`goalseal verify ${slug}\` runs its checks again.`;
  }
  return { ...draft, fileDiffers: false };
}

const FILTERS = {
  all: (): boolean => true,
  active: (goal: GoalStatus): boolean => goal.signed !== null && !isFinal(goal),
  stalled: (goal: GoalStatus): boolean => goal.health?.level === 'stalled',
  done: (goal: GoalStatus): boolean => goal.status === 'done',
  cancelled: (goal: GoalStatus): boolean => goal.status === 'cancelled',
};

export type ListFilter = keyof typeof FILTERS;

/**
 * The goals that pass any of `filters`, or all of them: drafts first, then the newest.
 * A damaged goal fails the whole list, unless `onDamaged` is there to hear of it.
 */
export async function list(
  project: Project,
  filters: readonly ListFilter[] = [],
  onDamaged?: (slug: string, damage: Refusal) => void,
): Promise<GoalStatus[]> {
  const read = (slug: string): Promise<GoalStatus | []> =>
    status(project, slug).catch((error) => {
      if (!(onDamaged && error instanceof Refusal && error.code === 'damaged')) throw error;
      onDamaged(slug, error);
      return [];
    });
  const every = (await Promise.all(project.slugs.map(read))).flat();
  const all = filters.length > 0 ? every.filter((goal) => filters.some((name) => FILTERS[name](goal))) : every;
  const changedAt = ({ updatedAt }: GoalStatus): string => updatedAt ?? 'draft';
  return all.sort((a, b) => Number(changedAt(a) < changedAt(b)) - Number(changedAt(a) > changedAt(b)));
}

function currentState(project: Project, slug: string): GoalState {
  const state = project.stateOf(slug);
  if (!state.leased) return state;
  const chain = project.enrol(slug);
  const lease = leaseOn(chain.database, chain.entry);
  // Read again: a run that ended between the two reads has no lease, and has not died.
  return stateNow(chain.state, lease);
}

// The parser takes longer to load than all the rest of `status`, so it is loaded only for a file that is not as signed.
async function tryGoalFile({ root }: Project, slug: string): Promise<GoalFile | Refusal> {
  const { loadGoalFile } = await import('../goal-file.ts');
  try {
    return loadGoalFile(root, slug);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
