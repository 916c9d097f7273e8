import type { Binding } from '../../goal/session/binding.ts';
import { holderOf } from '../../goal/session/session.ts';
import { isFinal } from '../../goal/state/standing.ts';
import { openCriteria } from '../../goal/state/state.ts';
import { ConversationFiles } from '../../ledger/conversations.ts';
import { dropOffer } from '../../ledger/offers.ts';
import { removeSignposts } from '../../workspace/session-notes.ts';
import type { Goal } from '../goal.ts';

export function bindingOf({ state, chain, slug, root, contract }: Goal): Binding {
  const { standing, terms, usage, session } = state;
  return {
    goal: chain.entry.id,
    slug,
    root,
    status: standing.status,
    reason: standing.reason,
    met: terms.criteria.length - openCriteria(state).length,
    criteria: terms.criteria.length,
    used: { ms: usage.ms, tokens: usage.unknown.includes('tokens') && usage.tokens === 0 ? null : usage.tokens },
    budget: { ms: terms.budget.ms, tokens: terms.budget.tokens },
    countsCached: !session?.requirements,
    outward: (contract.actions ?? []).flatMap(({ outward, run }) => (outward && run) || []),
  };
}

/** Brings what the hooks see of a goal up to date. */
export function writeBinding(goal: Goal): void {
  const { state, database, chain, root } = goal;
  if (!state.session) return;
  const files = ConversationFiles.of(database.home, state.session.conversation?.id ?? '');
  // The conversation may have gone on to another goal.
  if (files?.read('binding')?.goal === chain.entry.id) {
    if (holderOf(state)) files.write('binding', bindingOf(goal));
    else files.removeAll();
    if (isFinal(state.standing)) files.remove('turn', 'reading', 'results', 'cited');
  }
  if (!isFinal(state.standing)) return;
  dropOffer(database.home, chain.entry.id);
  removeSignposts(root, chain.entry.id);
}

/** Takes a goal from its conversation, for a runner or another conversation. */
export function release(goal: Goal): void {
  if (!holderOf(goal.state)) return;
  const actor = { kind: 'runtime', name: 'goalseal', channel: 'loop' } as const;
  goal.chain.execute({ type: 'release_session', killSwitch: goal.killSwitch }, actor);
  writeBinding(goal);
}
