import type { Terms } from '../contract/terms.ts';
import type { HorizonRecord } from '../horizon/record.ts';
import type { Session } from '../session/session.ts';
import { type Budget, type Loan, NO_USAGE, remaining, type Usage } from './budget.ts';
import { type Course, NO_COURSE } from './course.ts';
import { type Cycle, type Inquiry, NEW_CYCLE, NO_INQUIRY, type Provider, type Spec } from './cycle.ts';
import type { Evidence, Verdict } from './evidence.ts';
import { type Gate, NO_GATE } from './gate.ts';
import { NO_PROGRESS, type Progress } from './progress.ts';
import { NO_REVIEW, type Review } from './review.ts';
import { leftOf, NO_OCCURRENCE, type Occurrence } from './series.ts';
import { type Standing, standing } from './standing.ts';
import type { AgentChoice, Attempt, Isolation, TurnIntent } from './turn.ts';

export interface Signature {
  /** Digest of the stored contract, which governs whatever the file says later. */
  contract: string;
  /** Digest of the file's bytes: a quick way to see that it is unchanged. */
  file: string;
  /** The workspace as it stood. */
  snapshot: string;
  /** Digest of the stored list of paths that snapshots leave out. */
  uncaptured: string;
  /** Digests of the stored seal, and of the fingerprints of what it lends. */
  seal: string;
  fingerprints: string;
  by: string;
  at: number;
  revision: number;
}

/** The fold of a goal's events. Its size does not grow with their number. */
export interface GoalState {
  slug: string;
  standing: Standing;
  /** An ending that takes effect once the checks have had their say. */
  deferred: Standing | null;
  signature: Signature | null;
  terms: Terms;
  /** Counts runs. Only the runner that holds the current generation may write. */
  generation: number;
  leased: boolean;
  agent: AgentChoice | null;
  isolation: Isolation | null;
  usage: Usage;
  /** Intents that have no result yet. */
  effects: TurnIntent[];
  loans: Loan[];
  evidence: Evidence[];
  /** The evidence is older than the last turn or the start of this run. */
  stale: boolean;
  /** A finished turn has yet to be counted for or against progress. */
  unjudged: boolean;
  progress: Progress;
  review: Review;
  attempts: Attempt[];
  /** A person's words for the next briefing. */
  note: string | null;
  rateLimitsInARow: number;
  cycle: Cycle;
  /** Of the latest phase or effect. */
  provider: Provider | null;
  inquiry: Inquiry;
  spec: Spec | null;
  course: Course;
  gate: Gate;
  /** How many declared actions have begun, and how many of those were outward. */
  acted: { actions: number; outward: number };
  occurrence: Occurrence;
  horizon?: HorizonRecord;
  /** Whether `notify` has been tried since the status last changed. */
  notified: boolean;
  /** The workspace when the goal was first signed. */
  origin: string;
  /** The workspace when it was last seen. */
  snapshot: string;
  /** Only a goal that a host's conversation has held has one. */
  session?: Session;
  createdAt: number;
  updatedAt: number;
}

export function initialState(slug: string): GoalState {
  return {
    slug,
    standing: standing('draft'),
    deferred: null,
    signature: null,
    terms: {
      title: '',
      criteria: [],
      budget: { iterations: 0, ms: 0, tokens: null, microUsd: null },
      stallAfter: 0,
      maxRegressions: 0,
      phases: [],
      isAlwaysGated: false,
      actionCaps: {},
      schedule: null,
    },
    generation: 0,
    leased: false,
    agent: null,
    isolation: null,
    usage: NO_USAGE,
    effects: [],
    loans: [],
    ...untried(),
    note: null,
    rateLimitsInARow: 0,
    cycle: NEW_CYCLE,
    provider: null,
    inquiry: NO_INQUIRY,
    spec: null,
    course: NO_COURSE,
    gate: NO_GATE,
    acted: { actions: 0, outward: 0 },
    occurrence: NO_OCCURRENCE,
    notified: false,
    origin: '',
    snapshot: '',
    createdAt: 0,
    updatedAt: 0,
  };
}

export function evidenceFor(state: GoalState, criterion: string): Evidence | undefined {
  return state.evidence.find((evidence) => evidence.criterion === criterion);
}

export function verdictOf(state: GoalState, criterion: string): Verdict {
  return evidenceFor(state, criterion)?.verdict ?? 'unverified';
}

export function openCriteria(state: GoalState): Terms['criteria'] {
  return state.terms.criteria.filter(({ id }) => verdictOf(state, id) !== 'met');
}

export function budgetLeft({ terms: { budget, schedule }, usage, effects, loans, occurrence }: GoalState): Budget {
  const reservations = [...effects, ...loans].map(({ reserved }) => reserved);
  const overall = remaining(budget, usage, reservations);
  return schedule && occurrence.isOpen ? leftOf(occurrence, schedule, usage, overall) : overall;
}

/** What is measured, and else what actions have given. */
export function holds(state: GoalState, fact: string): boolean {
  const isMeasured = state.terms.criteria.some(({ id }) => id === fact);
  return isMeasured ? verdictOf(state, fact) === 'met' : state.course.facts.includes(fact);
}

export function isRunning(state: GoalState): boolean {
  return state.standing.status === 'running';
}

/** The workspace when the goal, or the occurrence under way, began. */
export function startOf({ occurrence, origin }: GoalState): string {
  return occurrence.isOpen ? occurrence.snapshot : origin;
}

/** How a goal starts, and each occurrence of a series again. */
export function untried(): Pick<GoalState, 'evidence' | 'stale' | 'unjudged' | 'progress' | 'review' | 'attempts'> {
  return { evidence: [], stale: true, unjudged: false, progress: NO_PROGRESS, review: NO_REVIEW, attempts: [] };
}
