export type Verdict = 'met' | 'not_met' | 'unverified';
/** `measured` is a result of goalseal's own that has failed, or has yet to pass with the signed tests. */
export type Strength = 'proved' | 'measured' | 'confirmed' | 'attested';

/** What one look at one criterion found. */
export interface Finding {
  criterion: string;
  verdict: Verdict;
  /** One line for a person: "exit 1, 2 of 9 tests failing". */
  summary: string;
  /** The number that was read, and how far it is from the signed bound. */
  number?: { value: number; gap: number };
  tests?: { failing: number; total: number };
  /** The first few failing tests. */
  failing?: string[];
  /** Tests that failed and decided nothing. */
  flaky?: string[];
  /** It comes from the sealing pass. */
  sealed?: boolean;
  /** Green as the agent left things, and red as signed. These are the first few files that did not count. */
  masked?: string[];
  /** The signed tests pass, and the final files no longer run some of them. Only a user can accept that. */
  needsApproval?: true;
  /** It passes only with changes in a submodule or nested repository, which the goal's branch cannot hold. */
  needsSubmoduleChange?: true;
  /** Digest of the stored list of signed tests that did not run. */
  absent?: string;
  /** The command was ended at its timeout. */
  timedOut?: true;
  /** The program that the shell did not find on PATH. */
  missingProgram?: string;
  /** It was not run this time, which is no failure. */
  skipped?: boolean;
  /** Its output must not reach the agent. */
  secret?: boolean;
  /** Digest of the stored output. */
  output?: string;
  ms?: number;
}

/** A finding, tied to the workspace snapshot that it was taken on. */
export interface Evidence extends Finding {
  strength: Strength;
  snapshot: string;
}

/** The strength to show for a check that goalseal ran. Only a command has `ms`, and only a command can be sealed. */
export function getCheckStrength({ verdict, sealed, ms }: Partial<Finding>): Strength {
  return verdict === 'met' && (sealed || ms === undefined) ? 'proved' : 'measured';
}

/** The stored strength `proved` says who ran the check, whatever its result. */
export function getShownStrength(evidence: Partial<Evidence>): Strength | null {
  return evidence.strength === 'proved' ? getCheckStrength(evidence) : (evidence.strength ?? null);
}
