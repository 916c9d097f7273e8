import { Refusal } from '../../goal/refusal.ts';
import type { Project } from '../../operations/project.ts';
import { isSetUp, stateOf, type Target } from '../../operations/upkeep/setup.ts';
import { HOST_NAMES, hostNamed, isFound, targetOf } from './hosts.ts';

/** The hosts that were named. Otherwise those found on this machine or, for a removal, those that were set up. */
export function chooseTargets(project: Project, words: string[], isRemoval: boolean): Target[] {
  const target = targetOf.bind(null, project);
  if (words.length > 0) return [...new Set(words.map(hostNamed))].map(target);
  if (isRemoval) return HOST_NAMES.map(target).filter((one) => isSetUp(stateOf(project, one)));
  const found = HOST_NAMES.filter((name) => isFound(project, name));
  if (found.length > 0) return found.map(target);
  throw new Refusal('not_found', 'No agent host was found on this machine.', `Name one: ${HOST_NAMES.join(', ')}.`);
}
