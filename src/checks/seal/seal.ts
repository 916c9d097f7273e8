import type { Contract } from '../../goal/contract/contract.ts';
import { commandCriteria } from '../../goal/contract/terms.ts';
import { matcherFor } from '../../workspace/globs.ts';
import type { IgnoredInputs } from '../../workspace/ignored.ts';
import type { Fingerprints } from '../../workspace/lent/fingerprints.ts';
import type { Protection, Role } from '../protection/model.ts';
import { rolesOf } from '../protection/roles.ts';
import type { Check } from '../run-check.ts';
import type { Expectation } from './expectation.ts';
import type { OutsideSeal } from './outside-files.ts';

/** What one check rested on when it was signed. */
export interface Footing {
  protection: Protection;
  /** The stored copy of its held-out folder. */
  holdout: string | null;
  /** Null where no runner reported its tests. */
  expected: Expectation | null;
  /** What it changes or creates in the ordinary course of a run. */
  traces: string[];
  /** Ways in which the code under test already ended a test or a script. They are the project's habit. */
  overruled?: string[];
  wasRed: boolean;
  /** Labels of the tests and files that failed before any agent worked. They are not new tests. */
  redAtOrigin: string[];
  /** Labels of those that passed then. Only `new-tests` needs them. */
  greenAtOrigin?: string[];
}

/** What is known about the age of the ignored inputs, at the time when they were captured. */
export interface OutputAge {
  /** The project's files at that time. */
  snapshot: string;
  /** Build output that was already older than source which the goal had changed. */
  stalePaths: string[];
}

/** The ignored files that a signed action wrote, and the project's files when it did. */
export interface ActionBuild {
  snapshot: string;
  paths: string[];
}

/** Everything that a signature fixes besides the contract. */
export interface Seal {
  /** The protected files are as they stand in this snapshot. */
  snapshot: string;
  /** The code on which new tests must fail. Amending a goal does not move it. */
  origin: string;
  ignored: IgnoredInputs;
  outputAge?: OutputAge;
  /** Oldest first. */
  listActionBuilds?(): Promise<ActionBuild[]>;
  outside?: OutsideSeal;
  /** Whether the user has accepted a protected file as it now is, other than by signing this goal again. */
  isAccepted?(path: string): boolean;
  emptyFolders: string[];
  /** The protected files in a few lines, for a person and for the agent. */
  described: string[];
  footings: Record<string, Footing>;
  /** A function, because they can be megabytes long and only a sealing pass needs them. */
  fingerprints(): Fingerprints & { outside?: { top: string; fingerprints: Fingerprints } };
}

export interface SealedCheck extends Check, Footing {
  roleOf(path: string): Role | null;
  /** Whether a path is a test, even one that the agent may change. */
  isTest(path: string): boolean;
}

const NOTHING_PROTECTED = (): null => null;

export function sealedChecks(contract: Contract, seal: Pick<Seal, 'footings'>): SealedCheck[] {
  return commandCriteria(contract.criteria).map((criterion) => {
    const footing = seal.footings[criterion.id];
    if (!footing) throw new Error(`The seal has nothing for ${criterion.id}.`);
    const { protection } = footing;
    const roleOf = rolesOf(protection, contract);
    const naturalRoleOf = rolesOf(protection, {});
    // A script that does not exist yet is the agent's to write.
    const unlessMissing = (path: string): Role | null => {
      const role = roleOf(path);
      return role !== 'test' && protection.missing.includes(path) ? null : role;
    };
    return {
      ...footing,
      criterion,
      tools: protection.tools,
      flaky: contract.flaky ?? [],
      roleOf: criterion.replaces ? rolesOfProtectOnly(contract) : unlessMissing,
      isTest: (path: string): boolean => naturalRoleOf(path) === 'test',
    };
  });
}

/** `replaces` lifts what was found, and not what the person named. */
function rolesOfProtectOnly({ protect, editable = [] }: Contract): SealedCheck['roleOf'] {
  if (!protect) return NOTHING_PROTECTED;
  const [isNamed, isEditable] = [matcherFor(protect), matcherFor(editable)];
  return (path) => (isNamed(path) && !isEditable(path) ? 'config' : null);
}
