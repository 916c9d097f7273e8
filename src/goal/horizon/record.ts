import type { Status } from '../state/standing.ts';

/** What one conversation leaves for the next. It is stored as a blob. */
export interface HandOff {
  done: string;
  next: string;
  learned: string;
  blocked: string;
}

export interface Assumption {
  number: number;
  text: string;
  /** It stands in the goal file, and goes when it is taken out there. */
  isSigned: boolean;
  refuted: { at: number; because: string } | null;
}

/** A tracked file. Null stands for "no such file". */
export type FileMark = { digest: string; bytes: number } | null;

/** What a horizon depends on, as it stood at the latest signature. */
export interface Baseline {
  files: { path: string; mark: FileMark }[];
  goals: { slug: string; revision: number; status: Status }[];
}

export type HorizonEntry =
  | { kind: 'baseline'; baseline: Baseline }
  /** The linked goals that the runtime has seen done. */
  | { kind: 'links_done'; goals: string[] }
  | { kind: 'checked_in' }
  | {
      kind: 'checked_out';
      handOff: string;
      snapshot: string;
      assumed: string[];
      refuted: { number: number; because: string }[];
    };

/** The part of a goal's folded state that only a horizon has. */
export interface HorizonRecord {
  /** The criteria and linked goals of the first signature that had milestones, and its time. */
  first: { at: number; criteria: string[]; goals: string[] };
  baseline: Baseline;
  linksDone: string[];
  /** When each milestone's own criteria first held together. An amended milestone is dated afresh. */
  proved: { criteria: string; at: number }[];
  assumptions: Assumption[];
  assumptionsMade: number;
  /** The latest few, oldest first. */
  handOffs: { number: number; at: number; by: string; digest: string; snapshot: string }[];
  /** The check-ins since the last check-out. */
  unclosed: { count: number; lastAt: number };
  /** The last signature, turn or check-out. Looking is not work. */
  touchedAt: number;
}
