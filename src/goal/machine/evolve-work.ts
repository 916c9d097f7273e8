import { addSpend } from '../state/budget.ts';
import { AGENT_STEP, afterAgent, afterTrial, type Course, type Step } from '../state/course.ts';
import { backTo, NEW_CYCLE } from '../state/cycle.ts';
import type { Evidence, Finding } from '../state/evidence.ts';
import { afterUse, isInDoubt } from '../state/gate.ts';
import { advance } from '../state/progress.ts';
import { reviewed } from '../state/review.ts';
import { type GoalState, verdictOf } from '../state/state.ts';
import { listOf } from '../text.ts';
import type { EventOf } from './events.ts';

const ATTEMPTS_KEPT = 4;

type Changes = Partial<GoalState>;

export function afterIntent({ effects, gate, acted }: GoalState, { intent }: EventOf<'turn_intended'>): Changes {
  const { step, authority } = intent;
  if (!step || !authority) return { effects: [...effects, intent] };
  return {
    effects: [...effects, intent],
    gate: afterUse(gate, authority),
    acted: {
      actions: acted.actions + Number(step.action !== AGENT_STEP),
      outward: acted.outward + Number(step.reach !== 'local'),
    },
  };
}

export function afterTurn(state: GoalState, event: EventOf<'turn_finished'>): Changes {
  const { id, iteration, result, charged } = event;
  const { said, changed, ending, request } = result;
  const { phase, step } = state.effects.find((effect) => effect.id === id) ?? {};
  const always = {
    effects: state.effects.filter((effect) => effect.id !== id),
    usage: { ...addSpend(state.usage, result.spend), iterations: state.usage.iterations + Number(charged) },
    rateLimitsInARow: ending.kind === 'rate_limited' ? state.rateLimitsInARow + 1 : 0,
    snapshot: result.snapshot,
    stale: state.stale || !phase || changed.total > 0,
    gate: changed.total > 0 ? { ...state.gate, approval: null } : state.gate,
  };
  if (!charged) return always;
  const { spec, gate, occurrence, progress } = state;
  const action = step?.action === AGENT_STEP ? undefined : step?.action;
  const takesSlice = spec?.approved && spec.taken < spec.slices && !action && ending.kind === 'finished' && !request;
  return {
    ...always,
    // Asking for help or declaring a wait is no stall.
    unjudged: request === null,
    note: null,
    attempts: [...state.attempts, { iteration, action, said, changed, outcome: null }].slice(-ATTEMPTS_KEPT),
    cycle: { ...NEW_CYCLE, unreviewed: true },
    course: courseAfter(state.course, step, event),
    gate: { ...gate, approval: null, unsettled: step && isInDoubt(step, ending) ? step : null },
    occurrence: { ...occurrence, hasNews: occurrence.hasNews && (ending.kind !== 'finished' || request !== null) },
    // A slice may be groundwork that no check can see.
    ...(takesSlice && { spec: { ...spec, taken: spec.taken + 1 }, progress: { ...progress, idle: -1 } }),
  };
}

function courseAfter(before: Course, step: Step | undefined, { result, ms }: EventOf<'turn_finished'>): Course {
  const { ending, request, ignored = before.ignored } = result;
  if (!step || step.action === AGENT_STEP) return afterAgent(before);
  const course = { ...before, ignored };
  if (request || isInDoubt(step, ending)) return course;
  const problem = ending.kind === 'finished' ? null : 'message' in ending ? ending.message : 'it was cut off';
  return { ...course, trial: { step, problem, ms } };
}

export function afterChecks(state: GoalState, { round }: EventOf<'checked'>): Changes {
  const { findings, snapshot, left } = round;
  const stillHeld = state.evidence
    .filter((old) => old.strength !== 'proved' && old.snapshot === snapshot)
    // What the checks themselves write is no reason to ask again.
    .map((old) => ({ ...old, snapshot: left }));
  const open = findings.filter(({ verdict }) => verdict !== 'met');
  const outcome =
    listOf(
      open.map(({ criterion, summary }) => `${criterion}: ${summary}`),
      3,
    ) || 'every command passed';
  const evidence = [
    ...findings.map((finding): Evidence => ({ ...finding, strength: 'proved', snapshot })),
    ...stillHeld,
  ];
  const hasMoved = findings.some(({ criterion, verdict }) => verdictOf(state, criterion) !== verdict);
  return {
    evidence,
    progress: advance(state.progress, withRubrics(state, evidence), state.unjudged),
    review: reviewed(state.review, findings, state.usage.iterations, state.unjudged),
    attempts: state.attempts.map((attempt) => (attempt.outcome === null ? { ...attempt, outcome } : attempt)),
    cycle: hasMoved ? backTo(state.cycle, 'decide') : state.cycle,
    snapshot: left,
    stale: false,
    unjudged: false,
  };
}

/** What progress is measured by. A rubric that has not been judged is not met. */
function withRubrics({ terms }: GoalState, evidence: readonly Evidence[]): Finding[] {
  return terms.criteria.flatMap(({ id, by }): Finding[] => {
    const found = evidence.find(({ criterion }) => criterion === id);
    if (by === 'model') return [found ?? { criterion: id, verdict: 'unverified', summary: '' }];
    return found && by !== 'person' ? [found] : [];
  });
}

/** A step's first success is progress. A command's failure is no stall, since the plan then goes round it. */
export function afterJudgement({ course, progress }: GoalState, { step, problem }: EventOf<'step_judged'>): Changes {
  const isNew = !problem && !course.performed.includes(step.action);
  const idle = isNew ? 0 : Math.max(0, progress.idle - Number(problem !== null && step.by === 'command'));
  return { course: afterTrial(course, step, problem), progress: { ...progress, idle } };
}

export function afterPhase(state: GoalState, { outcome }: EventOf<'phase_finished'>): Changes {
  const { phase, document, count = 0, choice = null, attested = [] } = outcome;
  const kept = phase === 'review' ? state.cycle : backTo(state.cycle, phase);
  const cycle = { ...kept, documents: { ...kept.documents, [phase]: document } };
  const { occurrence, snapshot } = state;
  switch (phase) {
    case 'observe':
      return { cycle, occurrence: { ...occurrence, hasNews: occurrence.hasNews || (occurrence.isOpen && count > 0) } };
    case 'spec':
      return { spec: { document, slices: count, taken: 0, approved: false } };
    case 'decide':
      return { cycle: { ...cycle, choice } };
    case 'review': {
      const evidence = [
        ...state.evidence.filter(({ criterion }) => !attested.some((finding) => finding.criterion === criterion)),
        ...attested.map((finding): Evidence => ({ ...finding, strength: 'attested', snapshot })),
      ];
      const progress = advance(state.progress, withRubrics(state, evidence), false);
      return {
        cycle: { ...(attested.length > 0 ? backTo(cycle, 'decide') : cycle), unreviewed: false },
        evidence,
        progress,
      };
    }
    default:
      return { cycle };
  }
}
