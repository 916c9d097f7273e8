import { posix } from 'node:path';
import { AGENT_STEP, hasFailed } from '../../goal/state/course.ts';
import type { Known } from '../../goal/state/documents.ts';
import { evidenceFor, verdictOf } from '../../goal/state/state.ts';
import { listOf } from '../../goal/text.ts';
import { signalById } from '../../ledger/signals.ts';
import { Planning } from '../actions/planning.ts';
import { reachOf } from '../actions/steps.ts';
import type { Goal } from '../goal.ts';
import { documentOf } from './context.ts';

/** What a provider's answer is held against. `toJudge` are the rubrics that a reviewer is to decide. */
export function knownOf(goal: Goal, hasAgent: boolean, toJudge: readonly string[] = []): Known {
  const { state, contract, database, chain, snapshots } = goal;
  let files: Map<string, string> | undefined;
  const exists = (reference: string): boolean => {
    const [, kind, name = ''] = /^(check|gap|file):(.*)$/s.exec(reference) ?? [];
    if (kind === 'check') return evidenceFor(state, name) !== undefined;
    if (kind === 'gap') return documentOf(goal, 'observe')?.gaps.some(({ source }) => source === name) ?? false;
    if (kind !== 'file') return signalById(database, chain.entry.id, reference) !== undefined;
    files ??= snapshots.store.filesIn(state.snapshot);
    return files.has(posix.normalize(name));
  };
  const objectionTo: Known['objectionTo'] = ({ action: id = AGENT_STEP, reversible }, isFirst) => {
    const action = contract.actions?.find((declared) => declared.id === id);
    if (!action && id !== AGENT_STEP) return `there is no action ${id}`;
    if (!hasAgent && !action?.run) return 'this run has no agent, so name an action that is a command';
    if (action && reversible && reachOf(action) === 'irreversible') return `${id} is not reversible`;
    if (!action || !isFirst) return null;
    if (hasFailed(state.course, id)) return `${id} has failed, so it cannot be first`;
    const lacking = new Planning(goal, hasAgent).lacking(id);
    return lacking.length > 0 ? `${id} needs ${listOf(lacking)}, so it cannot be first` : null;
  };
  return {
    exists,
    objectionTo,
    claims: documentOf(goal, 'orient')?.claims.length ?? 0,
    verdicts: state.terms.criteria.map(({ id, by }) => ({
      id,
      verdict: toJudge.includes(id) ? null : verdictOf(state, id),
      isPersons: by === 'person',
    })),
  };
}
