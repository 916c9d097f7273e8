import { failingPart } from '../../checks/excerpt.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { evidenceFor } from '../../goal/state/state.ts';
import { type CriterionView, criterionView } from '../../goal/views/view.ts';
import type { Watcher } from '../../loop/happenings.ts';
import { measure } from '../../loop/proof/checking.ts';
import { discardCopies, siteOf } from '../../loop/proof/site.ts';
import { actorOf } from '../actor.ts';
import { openSigned } from '../open-goal.ts';
import type { Project } from '../project.ts';

const EXCERPT_BYTES = 2000;

export interface CheckOutcome {
  slug: string;
  met: boolean;
  /** `output` is the failing part of what the check printed. */
  criteria: (CriterionView & { output: string })[];
}

/** Runs the signed checks on the files as they stand, seal included. It only looks: the goal's status stays. */
export async function check(
  project: Project,
  { slug, watch }: { slug?: string; watch: Watcher },
): Promise<CheckOutcome> {
  const goal = openSigned(project, slug, 'none of its commands may run');
  const { state } = goal;
  const snapshot = await goal.snapshots.take();
  const { results } = await measure(goal, siteOf(goal, goal.contract, watch), snapshot);
  if (isFinal(state.standing)) discardCopies(goal);
  const maySeeSecrets = actorOf(project).kind === 'person' && !state.leased;

  const criteria = state.terms.criteria.map((criterion): CheckOutcome['criteria'][number] => {
    const result = results.find(({ finding }) => finding.criterion === criterion.id);
    if (!result) {
      const answer = evidenceFor(state, criterion.id);
      return { ...criterionView(criterion, answer?.snapshot === snapshot ? answer : undefined), output: '' };
    }
    const { finding, output } = result;
    const isShown = finding.verdict !== 'met' && (!finding.secret || maySeeSecrets);
    const view = criterionView(criterion, { ...finding, strength: 'proved' });
    return { ...view, output: isShown ? failingPart(output, EXCERPT_BYTES) : '' };
  });
  return { slug: goal.slug, met: criteria.every(({ verdict }) => verdict === 'met'), criteria };
}
