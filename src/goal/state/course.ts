import { listOf } from '../text.ts';
import type { Finding } from './evidence.ts';

/** An ordinary turn of the agent, as a step in a plan. */
export const AGENT_STEP = 'agent';
/** A specification, as something to approve. */
export const SPEC_STEP = 'spec';

/** One thing to do, with what the gate needs to know of it. */
export interface Step {
  action: string;
  by: 'command' | 'agent';
  /** `irreversible` is outward too. */
  reach: 'local' | 'outward' | 'irreversible';
  needs: string[];
  gives: string[];
  removes: string[];
  /** The files that it runs on. */
  snapshot: string;
  /** Names the signed contract, the signed scripts, the action and that snapshot. An approval is for this. */
  digest: string;
}

export interface PlannedStep {
  action: string;
  reach: Step['reach'];
  needs: string[];
  gives: string[];
  /** What the planner counted, which earlier runs may have moved from what was declared. */
  cost: number;
  declared: number;
  learned: { runs: number; successes: number; meanMs: number } | null;
}

export interface Plan {
  steps: PlannedStep[];
  cost: number;
  optimal: boolean;
  /** Why it was made, or made again. */
  cause: string;
}

/** A finished step whose effects have yet to be measured. */
export interface Trial {
  step: Step;
  problem: string | null;
  ms: number;
}

/** How far a goal has come through its declared actions. */
export interface Course {
  /** What actions have given. A criterion is never taken from here: it is measured. */
  facts: string[];
  /** Actions that have succeeded. */
  performed: string[];
  /** The facts and actions among those that were outward, which no rewind takes back. */
  lasting: string[];
  /** The planner routes around these. */
  failures: { action: string; isLocal: boolean }[];
  /** What is left of the plan. */
  ahead: string[];
  /** Why the plan must be made again. */
  upset: string | null;
  trial: Trial | null;
  /** The ignored files that checks may use, once a signed command has added to them. */
  ignored: string | null;
}

export const NO_COURSE: Course = {
  facts: [],
  performed: [],
  lasting: [],
  failures: [],
  ahead: [],
  upset: null,
  trial: null,
  ignored: null,
};

export function hasFailed({ failures }: Pick<Course, 'failures'>, action: string): boolean {
  return failures.some((failure) => failure.action === action);
}

/** What went wrong with a step, now that the checks have looked for its effects. */
export function problemOf({ step, problem }: Trial, findings: readonly Finding[]): string | null {
  const missing = findings.filter(
    ({ criterion, verdict, skipped }) => step.gives.includes(criterion) && verdict !== 'met' && !skipped,
  );
  if (problem || missing.length === 0) return problem;
  return `it did not give ${listOf(missing.map(({ criterion }) => criterion))}`;
}

export function afterTrial(course: Course, { action, reach, gives, removes }: Step, problem: string | null): Course {
  const others = course.failures.filter((failure) => failure.action !== action);
  if (problem) {
    const failures = [...others, { action, isLocal: reach === 'local' }];
    return { ...course, failures, upset: `${action} failed: ${problem}`, trial: null };
  }
  return {
    ...course,
    facts: [...new Set([...course.facts.filter((fact) => !removes.includes(fact)), ...gives])],
    performed: [...new Set([...course.performed, action])],
    lasting: reach === 'local' ? course.lasting : [...new Set([...course.lasting, action, ...gives])],
    failures: others,
    ahead: course.ahead.slice(Number(course.ahead[0] === action)),
    trial: null,
  };
}

/** The agent may have mended what made a local command fail. An outward one is tried again only on a person's word. */
export function afterAgent(course: Course): Course {
  const ahead = course.ahead.slice(Number(course.ahead[0] === AGENT_STEP));
  return { ...course, ahead, failures: course.failures.filter(({ isLocal }) => !isLocal) };
}

export function afterRewind({ facts, performed, lasting, trial, ...rest }: Course): Course {
  const lasts = (name: string): boolean => lasting.includes(name);
  return {
    ...rest,
    facts: facts.filter(lasts),
    performed: performed.filter(lasts),
    lasting,
    trial: trial?.step.reach === 'local' ? null : trial,
    upset: 'the work was rewound',
  };
}

/** Which step of a plan gives which later step a fact that it needs, by their places in the plan. */
export function linksOf(steps: readonly PlannedStep[]): { from: number; to: number; fact: string }[] {
  return steps.flatMap(({ needs }, to) =>
    needs.flatMap((fact) => {
      const from = steps.findLastIndex(({ gives }, other) => other < to && gives.includes(fact));
      return from < 0 ? [] : { from, to, fact };
    }),
  );
}

/** The course without `voided`: local actions that an amendment has changed, and the facts that they gave. */
export function afterAmendment(course: Course, voided: readonly string[] = []): Course {
  const stands = (name: string): boolean => !voided.includes(name) || course.lasting.includes(name);
  return {
    ...course,
    facts: course.facts.filter(stands),
    performed: course.performed.filter(stands),
    trial: course.trial && stands(course.trial.step.action) ? course.trial : null,
    failures: [],
    upset: 'the goal was amended',
    ignored: null,
  };
}
