import type { GoalState } from '../state/state.ts';
import { holderOf } from './session.ts';

/** The next step for a goal that lives in a host, where that differs from a runner's. */
export function sessionMove(state: GoalState): string | null {
  const { slug, session, signature, leased } = state;
  const { status, reason } = state.standing;
  if (!session || leased) return null;
  const sign = `\`goalseal sign ${slug}\` lets goalseal run its checks, and \`goalseal run ${slug}\` then carries it out.`;
  const where = `its conversation in ${holderOf(state)?.host}`;
  if (status === 'running')
    return `It goes on in ${where}. ${signature ? `\`goalseal resume ${slug}\` takes it over.` : sign}`;
  if (signature || reason === 'confirmation' || reason === 'budget' || reason === 'approval') return null;
  if (status === 'ready')
    return `${session.bound ? `It goes on in ${where}` : 'No conversation holds it yet'}. ${sign}`;
  if (status === 'done' || status === 'cancelled') return null;
  return `\`/goalseal:goal resume\` in a host, or \`goalseal resume ${slug}\`, lets it go on.`;
}
