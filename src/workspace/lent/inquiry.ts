import type { Texts } from './declarations.ts';
import type { Difference } from './differences.ts';
import type { Fingerprints, SignedFiles } from './fingerprints.ts';
import type { Loan } from './walk.ts';

/** What is known when the differences in a lent path are judged. */
export interface Inquiry {
  root: string;
  loans: Loan[];
  programs: readonly string[];
  signed: Fingerprints;
  signedFiles: SignedFiles;
  /** Every lent file and link as of now. */
  paths: string[];
  signedText: Texts;
  currentText: Texts;
}

export interface Finding {
  path: string;
  problem: string;
}

/** Says what is wrong with a difference, or null if honest work explains it. */
export type Judge = (difference: Difference) => Promise<string | null>;

export interface TamperRequest {
  root: string;
  signed: Fingerprints;
  /** As of now: the signed ones that still exist, and dependency folders that have appeared since. */
  lent: readonly string[];
  /** The bare names that the checks invoke. */
  programs: readonly string[];
  /** A project file as signed. */
  signedText(path: string): Promise<string | null>;
}
