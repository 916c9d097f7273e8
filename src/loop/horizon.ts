import { formatDay } from '../goal/horizon/drift.ts';
import { openLinks } from '../goal/horizon/milestones.ts';
import type { HandOff } from '../goal/horizon/record.ts';
import { isDone } from '../goal/horizon/surroundings.ts';
import { linkedGoals } from '../goal/horizon/terms.ts';
import { nameOfMilestone, partsOf } from '../goal/horizon/words.ts';
import type { GoalState } from '../goal/state/state.ts';
import { Chain } from '../ledger/chain.ts';
import { entriesIn } from '../ledger/registry.ts';
import { markOf } from '../workspace/file-mark.ts';
import type { Goal } from './goal.ts';
import { runtime } from './runner.ts';

/** After a signature: what a horizon depends on, as it stands. Drift is measured from here. */
export function recordBaseline(goal: Goal): void {
  const { chain, state } = goal;
  const terms = state.terms.horizon;
  if (!terms) return;
  const stateOf = neighboursOf(goal);
  const baseline = {
    files: terms.track.files.map((path) => ({ path, mark: markOf(chain.entry.project ?? goal.root, path) })),
    goals: [...new Set([...linkedGoals(terms), ...terms.track.goals])].map((slug) => {
      const other = stateOf(slug);
      return { slug, revision: other?.signature?.revision ?? 0, status: other?.standing.status ?? 'draft' };
    }),
  };
  chain.execute({ type: 'note_horizon', entry: { kind: 'baseline', baseline } }, runtime());
}

/** The core sees one goal only, so it is told which linked goals are done before it concludes. */
export function recordLinks(goal: Goal): void {
  const open = openLinks(goal.state);
  if (open.length === 0) return;
  const stateOf = neighboursOf(goal);
  const goals = linkedGoals(goal.state.terms.horizon).filter((slug) => isDone(stateOf(slug)));
  if (!goals.some((slug) => open.includes(slug))) return;
  goal.chain.execute({ type: 'note_horizon', entry: { kind: 'links_done', goals } }, runtime());
}

/** For an agent's turn: the order of the work, and where the last conversation left it. */
export function describeHorizon(goal: Goal): string {
  const { terms, horizon } = goal.state;
  if (!terms.horizon) return '';
  const stages = terms.horizon.milestones.flatMap((one) =>
    one.criteria.length > 0 ? `- ${nameOfMilestone(one)}: ${one.criteria.join(', ')}` : [],
  );
  const last = horizon?.handOffs.at(-1);
  const handOff = last ? partsOf(goal.document<HandOff>(last.digest)).map((part) => `- ${part.join(': ')}`) : [];
  return [
    ...(stages.length > 0 ? ['Milestones in order, with their criteria:', ...stages] : []),
    ...(last ? [`The hand-off of ${formatDay(last.at)}:`, ...handOff] : []),
  ].join('\n');
}

function neighboursOf({ database, chain }: Goal): (slug: string) => GoalState | undefined {
  const entries = entriesIn(database, chain.entry.folder);
  return (slug) => {
    const entry = entries.find((other) => other.slug === slug);
    return entry && new Chain(database, entry).state;
  };
}
