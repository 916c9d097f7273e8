import { withHorizon } from '../horizon/evolve.ts';
import { sessionChanges } from '../session/evolve.ts';
import { addSpend, addTime } from '../state/budget.ts';
import { afterAmendment, afterRewind, NO_COURSE, SPEC_STEP } from '../state/course.ts';
import { backTo, NEW_CYCLE, NO_INQUIRY } from '../state/cycle.ts';
import type { Evidence } from '../state/evidence.ts';
import { liveGrants } from '../state/gate.ts';
import { NO_PROGRESS } from '../state/progress.ts';
import { standing } from '../state/standing.ts';
import type { GoalState } from '../state/state.ts';
import { untried } from '../state/state.ts';
import type { EventOf, GoalEvent, Recorded } from './events.ts';
import { afterChecks, afterIntent, afterJudgement, afterPhase, afterTurn } from './evolve-work.ts';

export function evolve(state: GoalState, event: Recorded): GoalState {
  const timed = 'ms' in event ? { ...state, usage: addTime(state.usage, event.ms) } : state;
  const next = { ...timed, ...changes(timed, event), createdAt: state.createdAt || event.at, updatedAt: event.at };
  return withHorizon(next, event);
}

/** The state that `events` would lead to, for decisions that depend on their own first steps. */
export function foresee(
  state: GoalState,
  events: readonly GoalEvent[],
  stamp: Pick<Recorded, 'at' | 'actor'>,
): GoalState {
  return events.reduce((next, event) => evolve(next, { ...event, seq: 0, at: stamp.at, actor: stamp.actor }), state);
}

function changes(state: GoalState, event: Recorded): Partial<GoalState> {
  const { gate, course, cycle, inquiry, occurrence, spec } = state;
  switch (event.type) {
    case 'signed':
      return {
        signature: event.signature,
        terms: event.terms,
        origin: state.origin || event.signature.snapshot,
        snapshot: event.signature.snapshot,
        evidence: [],
        progress: NO_PROGRESS,
        review: { ...state.review, masks: [], best: null },
        unjudged: false,
        cycle: backTo(cycle, 'orient'),
        inquiry: { ...inquiry, pending: null },
        spec: spec?.approved && event.terms.phases.includes('spec') ? spec : null,
        course: state.signature ? afterAmendment(course, event.voided) : course,
        gate: { ...gate, request: null, approval: null, grants: [] },
        occurrence: event.terms.schedule ? occurrence : { ...occurrence, isOpen: false, hasNews: false },
      };
    case 'run_started':
      return {
        standing: standing('running'),
        generation: event.generation,
        leased: true,
        agent: event.agent,
        isolation: event.isolation,
        stale: state.stale || !event.fresh,
        gate: { ...gate, request: null },
      };
    case 'run_ended':
      return { leased: false };
    case 'checked':
      return afterChecks(state, event);
    case 'turn_intended':
      return { ...afterIntent(state, event), provider: event.intent.provider ?? null };
    case 'turn_finished':
      return afterTurn(state, event);
    case 'phase_finished':
      return { ...afterPhase(state, event), provider: event.outcome.provider };
    case 'planned':
      return { course: { ...course, ahead: event.plan.steps.map(({ action }) => action), upset: null } };
    case 'step_judged':
      return afterJudgement(state, event);
    case 'person_needed':
      return { gate: { ...gate, request: event.step } };
    case 'approved':
      if (event.step.action === SPEC_STEP)
        return { gate: { ...gate, request: null }, spec: spec && { ...spec, approved: true } };
      return { gate: { ...gate, request: null, approval: { step: event.step, by: event.actor.name } } };
    case 'rejected':
      return { gate: { ...gate, request: null }, spec: event.action === SPEC_STEP ? null : spec };
    case 'settled': {
      const trial = event.happened ? { step: event.step, problem: null, ms: 0 } : null;
      return { gate: { ...gate, unsettled: null }, course: { ...course, trial }, stale: true };
    }
    case 'granted':
      return { gate: { ...gate, grants: [...liveGrants(gate, event.at), event.grant], granted: event.grant.id } };
    case 'revoked': {
      // Revoking must never widen what is allowed, so the exclusions stay.
      const grants = gate.grants.map((grant) => (event.grants.includes(grant.id) ? { ...grant, count: 0 } : grant));
      return { gate: { ...gate, approval: null, grants: grants.some(({ count }) => count > 0) ? grants : [] } };
    }
    case 'lent':
      return { loans: [...state.loans, event.loan] };
    case 'repaid':
      return { loans: state.loans.filter(({ id }) => id !== event.id), usage: addSpend(state.usage, event.spend) };
    case 'asked':
      return { inquiry: { ...inquiry, pending: event.source } };
    case 'told':
      return { inquiry: { pending: null, answers: { ...inquiry.answers, [event.source]: event.answer } } };
    case 'occurrence_began':
      return afresh(state, event);
    case 'occurrence_ended':
      return {
        occurrence: { ...occurrence, isOpen: false, hasNews: false },
        ...(event.isSkipped && { note: null, inquiry: NO_INQUIRY, gate: { ...gate, request: null, approval: null } }),
      };
    case 'notice_intended':
      return { notified: true };
    case 'notice_finished':
    case 'horizon':
      return {};
    case 'ending_deferred':
      return { deferred: event.standing };
    case 'status_changed':
      return { standing: event.standing, deferred: null, notified: false };
    case 'resumed':
      return {
        standing: standing('ready'),
        progress: { ...state.progress, idle: 0 },
        unjudged: false,
        rateLimitsInARow: 0,
        cycle: backTo(cycle, 'decide'),
        course: { ...course, failures: [] },
        occurrence: state.standing.reason === 'budget' ? { ...occurrence, usage: state.usage } : occurrence,
      };
    case 'noted':
      return { note: event.note };
    case 'answered': {
      const { criteria, verdict, summary } = event;
      const answers = criteria.map(
        (criterion): Evidence => ({ criterion, verdict, summary, strength: 'confirmed', snapshot: state.snapshot }),
      );
      return { evidence: [...state.evidence.filter(({ criterion }) => !criteria.includes(criterion)), ...answers] };
    }
    case 'edited':
      return { snapshot: event.to, stale: true, gate: { ...gate, approval: null } };
    case 'rewound':
      return {
        snapshot: event.to,
        stale: true,
        evidence: [],
        progress: NO_PROGRESS,
        unjudged: false,
        cycle: backTo(cycle, 'orient'),
        course: afterRewind(course),
        gate: { ...gate, request: null, approval: null },
      };
    default:
      return sessionChanges(state, event);
  }
}

/** An occurrence starts with no verdict, plan or answer of the one before. */
function afresh(
  { usage, snapshot, gate, course }: GoalState,
  { number, next }: EventOf<'occurrence_began'>,
): Partial<GoalState> {
  return {
    occurrence: { number, next, usage, snapshot, isOpen: true, hasNews: false, firstIteration: usage.iterations + 1 },
    ...untried(),
    cycle: NEW_CYCLE,
    inquiry: NO_INQUIRY,
    course: { ...NO_COURSE, ignored: course.ignored },
    gate: { ...gate, approval: null },
  };
}
