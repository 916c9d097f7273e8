import type { Step } from './course.ts';
import { type Standing, waiting } from './standing.ts';

/** Standing permission for actions that would otherwise wait for approval. */
export interface Grant {
  id: number;
  /** Ids of actions, or `*` for all. */
  actions: string[];
  /** An exclusion in any live grant beats every allowance. */
  except: string[];
  /** How many more actions it allows. */
  count: number;
  expires: number;
  by: string;
}

/** On what a step goes ahead. `scope`: it is local, and the signature is enough. */
export type Authority =
  { kind: 'scope' } | { kind: 'approval'; by: string } | { kind: 'grant'; id: number; by: string };

export interface Gate {
  /** The step that waits for a person. */
  request: Step | null;
  /** Good for one run of that step, and void once a person or an agent changes a file. */
  approval: { step: Step; by: string } | null;
  grants: Grant[];
  /** How many were ever given, which numbers the next. */
  granted: number;
  /** An outward step of which nobody knows whether it happened. */
  unsettled: Step | null;
}

export const NO_GATE: Gate = { request: null, approval: null, grants: [], granted: 0, unsettled: null };

/** A grant that is used up still holds its exclusions, until it expires. */
export function liveGrants({ grants }: Gate, now: number): Grant[] {
  return grants.filter(({ expires, count, except }) => now < expires && (count > 0 || except.length > 0));
}

export function grantFor(gate: Gate, action: string, now: number): Grant | undefined {
  const live = liveGrants(gate, now);
  if (live.some(({ except }) => except.includes(action))) return undefined;
  return live.find(({ actions, count }) => count > 0 && (actions.includes(action) || actions.includes('*')));
}

/** Null if the step must wait for a person. */
export function authorityFor(gate: Gate, step: Step, isAlwaysGated: boolean, now: number): Authority | null {
  if (gate.approval?.step.digest === step.digest) return { kind: 'approval', by: gate.approval.by };
  if (step.reach === 'local' && !isAlwaysGated) return { kind: 'scope' };
  const grant = step.reach === 'irreversible' ? undefined : grantFor(gate, step.action, now);
  return grant ? { kind: 'grant', id: grant.id, by: grant.by } : null;
}

/** Authority is spent with the intent, so a crash cannot give it back. */
export function afterUse(gate: Gate, authority: Authority): Gate {
  const used = authority.kind === 'grant' ? authority.id : null;
  const grants = gate.grants.map((grant) => (grant.id === used ? { ...grant, count: grant.count - 1 } : grant));
  return { ...gate, grants, request: null, approval: null };
}

/** Whether an outward step ended without saying how it went. */
export function isInDoubt({ reach }: Step, { kind }: { kind: string }): boolean {
  return reach !== 'local' && (kind === 'cut' || kind === 'interrupted');
}

export function unknownEffect({ action }: Step): Standing {
  return waiting('unknown_effect', `The outward action ${action} was cut off, and may or may not have happened.`);
}
