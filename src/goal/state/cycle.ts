/** The phases of an iteration, in order. `spec` and `risk` happen only where a goal asks for them. */
export const PHASES = ['observe', 'orient', 'spec', 'decide', 'risk', 'act', 'review'] as const;
export type Phase = (typeof PHASES)[number];

/** A phase that yields a document, and may not change the workspace. */
export type Reasoning = Exclude<Phase, 'act'>;

/** Who does a phase, and why that one. */
export interface Provider {
  /** `built-in`, `planner`, `runtime` or an agent's name. */
  name: string;
  model?: string;
  reason: string;
  /** The goal gives the phase to an agent, which could not do it. */
  isFallback?: true;
}

/** What the iteration under way has produced so far. */
export interface Cycle {
  /** The digest of each finished phase's document. */
  documents: Partial<Record<Reasoning, string>>;
  /** The action that decide chose. */
  choice: string | null;
  /** The last turn has yet to be reviewed. */
  unreviewed: boolean;
}

export const NEW_CYCLE: Cycle = { documents: {}, choice: null, unreviewed: false };

/** The cycle without `phase` and what rests on it. */
export function backTo(cycle: Cycle, phase: Phase): Cycle {
  const isKept = (other: Phase): boolean => other === 'review' || PHASES.indexOf(other) < PHASES.indexOf(phase);
  const documents = Object.fromEntries(Object.entries(cycle.documents).filter(([other]) => isKept(other as Phase)));
  return { ...cycle, documents, choice: isKept('decide') ? cycle.choice : null };
}

/** A specification, taken one slice to a turn once a person has approved it. */
export interface Spec {
  document: string;
  slices: number;
  taken: number;
  approved: boolean;
}

/** Sources that are questions for a person. */
export interface Inquiry {
  pending: string | null;
  answers: Record<string, string>;
}

export const NO_INQUIRY: Inquiry = { pending: null, answers: {} };
