import { addSpend } from '../state/budget.ts';
import type { Evidence } from '../state/evidence.ts';
import { afterUse } from '../state/gate.ts';
import { standing } from '../state/standing.ts';
import type { GoalState } from '../state/state.ts';
import type { Session, SessionEvent } from './session.ts';

const NO_SESSION: Session = { conversation: null, bound: false, requirements: null, mark: { snapshot: '', met: 0 } };

export function sessionChanges(state: GoalState, event: SessionEvent): Partial<GoalState> {
  const session = state.session ?? NO_SESSION;
  switch (event.type) {
    case 'session_opened': {
      const { requirements, terms, snapshot } = event;
      const opened = { ...session, requirements, mark: { snapshot, met: 0 } };
      return { session: opened, terms, origin: snapshot, snapshot, standing: standing('ready') };
    }
    case 'session_bound':
      return { session: { ...session, conversation: event.conversation, bound: true } };
    case 'session_released':
      return { session: { ...session, bound: false } };
    case 'session_turn_begun':
      return {
        standing: standing('running'),
        // No host shows what a conversation costs in dollars.
        usage: { ...addSpend(state.usage, { tokens: 0, microUsd: null }), iterations: event.iteration },
        gate: { ...state.gate, request: null },
      };
    case 'session_worked':
      return afterWork(state, session, event);
    case 'session_attested': {
      const { snapshot } = state;
      const fresh = event.findings.map((finding): Evidence => ({ ...finding, strength: 'attested', snapshot }));
      const others = currentEvidence(state).filter(
        (old) => !fresh.some(({ criterion }) => criterion === old.criterion),
      );
      return { evidence: [...others, ...fresh], stale: false };
    }
    case 'session_command_held':
      return { session: { ...session, held: event.held }, gate: { ...state.gate, request: event.step } };
    case 'session_command_allowed':
      return { gate: { ...event.authorities.reduce(afterUse, state.gate), request: state.gate.request } };
    case 'session_budget_set':
      return { terms: { ...state.terms, budget: { ...state.terms.budget, tokens: event.tokens } } };
  }
}

/** Nothing runs an attested criterion again, so an edit voids it. */
export function currentEvidence({ evidence, snapshot }: Pick<GoalState, 'evidence' | 'snapshot'>): Evidence[] {
  return evidence.filter((old) => old.snapshot === snapshot);
}

function afterWork(
  state: GoalState,
  session: Session,
  { spend, snapshot, judged }: Extract<SessionEvent, { type: 'session_worked' }>,
): Partial<GoalState> {
  const isSigned = state.signature !== null;
  const evidence = isSigned ? state.evidence : currentEvidence({ evidence: state.evidence, snapshot });
  const stale = isSigned && (state.stale || snapshot !== state.snapshot);
  const always = { usage: addSpend(state.usage, spend), snapshot, evidence, stale };
  if (!judged) return always;

  const met = evidence.filter(({ verdict }) => verdict === 'met').length;
  const marked = { ...always, session: { ...session, mark: { snapshot, met } }, note: null };
  if (stale) return { ...marked, unjudged: true };
  // With no check to measure it by, a changed file has to pass for progress.
  const moved = met > session.mark.met || (!isSigned && snapshot !== session.mark.snapshot);
  return { ...marked, progress: { ...state.progress, idle: moved ? 0 : state.progress.idle + 1 } };
}
