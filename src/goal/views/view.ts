import type { Terms } from '../contract/terms.ts';
import { sessionMove } from '../session/next-move.ts';
import { describeUsage, type Meter } from '../state/budget.ts';
import { type Evidence, getShownStrength, type Strength, type Verdict } from '../state/evidence.ts';
import type { Issue } from '../state/review.ts';
import { nextMove, type Standing } from '../state/standing.ts';
import { evidenceFor, type GoalState } from '../state/state.ts';
import type { Isolation } from '../state/turn.ts';
import { formatTime, toUsd } from '../units.ts';
import { type Bearings, bearingsOf } from './bearings.ts';
import { type Health, healthOf } from './health.ts';

export interface CriterionView {
  id: string;
  verdict: Verdict;
  strength: Strength | null;
  summary: string;
  /** It held with the protected files as signed. */
  sealed: boolean;
  /** If it was green only as the agent left things: the files that did not count. */
  masked: string[] | null;
  failing: string[];
  flaky: string[];
}

export function criterionView({ id, by }: Terms['criteria'][number], evidence: Partial<Evidence> = {}): CriterionView {
  const { verdict = 'unverified', sealed = false, masked = null, failing = [], flaky = [] } = evidence;
  const strength = getShownStrength(evidence);
  const summary =
    evidence.summary ??
    (by === 'person' ? 'for a person to confirm' : by === 'model' ? 'not judged yet' : 'not checked yet');
  return { id, verdict, strength, summary, sealed: sealed && verdict === 'met', masked, failing, flaky };
}

/** Null is "unknown" in usage, and "no cap" in a budget. */
interface Amounts {
  iterations: number;
  seconds: number;
  tokens: number | null;
  usd: number | null;
}

/** A goal as every surface shows it, and as `status --json` prints it. */
export interface GoalView extends Pick<Standing, 'status' | 'reason' | 'detail'>, Bearings {
  slug: string;
  title: string;
  until: string | null;
  iteration: number;
  criteria: CriterionView[];
  issues: Issue[];
  health: Health | null;
  /** The iteration that came closest; 0 is the start. */
  bestIteration: number | null;
  /** The verdicts are older than the latest turn, action or change to the files. */
  stale: boolean;
  /** `atLeast` is what was measured, which still holds where a cut or unmetered turn left the total unknown. */
  usage: Amounts & { atLeast: { tokens: number; usd: number } };
  budget: Amounts;
  /** Usage against budget in words, with lower bounds and overshoots. */
  cost: string;
  agent: string | null;
  isolation: Isolation | null;
  signed: { by: string; at: string; revision: number; contract: string } | null;
  updatedAt: string | null;
  next: string | null;
}

/** `now` decides which grants are still in force. */
export function viewOf(state: GoalState, now = state.updatedAt): GoalView {
  const { slug, standing, terms, usage, signature } = state;
  const known = (meter: Meter): number | null => (usage.unknown.includes(meter) ? null : usage[meter]);
  const bearings = bearingsOf(state, now);
  const { occurrence, isQuiet } = bearings.series ?? {};
  const unchecked = isQuiet ? { summary: `not checked, since occurrence ${occurrence} found nothing new` } : {};
  return {
    slug,
    status: standing.status,
    reason: standing.reason,
    detail: standing.detail,
    until: standing.until === null ? null : formatTime(standing.until),
    title: terms.title,
    iteration: state.effects.at(-1)?.iteration ?? usage.iterations,
    criteria: terms.criteria.map((criterion) =>
      criterionView(criterion, evidenceFor(state, criterion.id) ?? unchecked),
    ),
    issues: state.review.issues,
    health: healthOf(state),
    bestIteration: state.review.best?.iteration ?? null,
    // Every run begins with its checks due, also where nothing has been done since they last ran.
    stale: state.stale && state.evidence.some(({ snapshot }) => state.cycle.unreviewed || snapshot !== state.snapshot),
    usage: {
      ...amountsOf({ ...usage, tokens: known('tokens'), microUsd: known('microUsd') }),
      atLeast: { tokens: usage.tokens, usd: toUsd(usage.microUsd) },
    },
    budget: amountsOf(terms.budget),
    cost: describeUsage(terms.budget, usage),
    agent: state.agent?.name ?? null,
    isolation: state.isolation,
    signed: signature && {
      by: signature.by,
      at: formatTime(signature.at),
      revision: signature.revision,
      contract: signature.contract,
    },
    updatedAt: state.updatedAt ? formatTime(state.updatedAt) : null,
    ...bearings,
    next:
      sessionMove(state) ??
      (maySkip(state) ? `${nextMove(slug, standing)} ${skipMove(slug)}` : nextMove(slug, standing)),
  };
}

function maySkip({ occurrence, standing: { reason } }: GoalState): boolean {
  return occurrence.isOpen && (reason === 'blocked' || reason === 'stalled');
}

function skipMove(slug: string): string {
  return `\`goalseal skip ${slug}\` gives this occurrence up, and waits for the next.`;
}

function amountsOf({ iterations, ms, tokens, microUsd }: GoalState['terms']['budget']): Amounts {
  return { iterations, seconds: ms / 1000, tokens, usd: microUsd === null ? null : toUsd(microUsd) };
}
