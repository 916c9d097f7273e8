import type { Step } from '../state/course.ts';
import { type Authority, afterUse, authorityFor, type Gate, grantFor } from '../state/gate.ts';

const PREFIX = 'shell:';

/** The kinds of shell command that a grant can name. A declared action's id has no colon, so none can be taken for these. */
export const GRANTABLE: Record<string, string> = {
  'shell:push': "the host's agent pushes, or opens or merges a pull request",
  'shell:publish': "the host's agent publishes a package, image or release",
  'shell:deploy': "the host's agent deploys",
  'shell:send': "the host's agent sends data or messages to another machine",
};

/** A command of a host's agent as a step at the gate. `digest` names the command and the files that it would run on. */
export function heldStep(kinds: readonly string[], snapshot: string, digest: string): Step {
  const actions = kinds.map((kind) => PREFIX + kind);
  const reach = actions.every((action) => action in GRANTABLE) ? 'outward' : 'irreversible';
  return { action: actions.join('+'), by: 'command', reach, needs: [], gives: [], removes: [], snapshot, digest };
}

export function isHeldCommand({ action }: Step): boolean {
  return action.startsWith(PREFIX);
}

/** An approval of this very command, or a grant for each thing that it does. Null if a person must be asked. */
export function authoritiesFor(gate: Gate, step: Step, now: number): Authority[] | null {
  const approval = authorityFor({ ...gate, grants: [] }, step, false, now);
  if (approval) return [approval];
  // Whoever granted `*` was shown the declared actions, and not these.
  let left = {
    ...gate,
    grants: gate.grants.map((grant) => ({ ...grant, actions: grant.actions.filter((id) => id !== '*') })),
  };
  const authorities: Authority[] = [];
  for (const action of step.action.split('+')) {
    const grant = step.reach === 'outward' ? grantFor(left, action, now) : undefined;
    if (!grant) return null;
    const authority = { kind: 'grant', id: grant.id, by: grant.by } as const;
    authorities.push(authority);
    left = afterUse(left, authority);
  }
  return authorities;
}
