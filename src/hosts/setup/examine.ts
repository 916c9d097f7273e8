import { join } from 'node:path';
import type { Project } from '../../operations/project.ts';
import { isSetUp, type SetupState, stateOf, type Target } from '../../operations/upkeep/setup.ts';
import { Draft } from '../../settings/draft.ts';
import type { Json } from '../../settings/piece.ts';
import { HOOK_HOSTS } from '../hooks/events.ts';
import { lastFired } from '../hooks/fired.ts';
import { HOST_NAMES, type HostName, isFound, targetOf } from './hosts.ts';

export interface HostReport {
  host: HostName;
  title: string;
  found: boolean;
  setup: SetupState['state'];
  /** `fired` is the last time since set-up, or null. */
  hooks: { event: string; fired: string | null }[];
  problems: string[];
}

/** Why a host would run none of the hooks that it was given. */
const WHY_SILENT: Partial<Record<HostName, string>> = {
  claude: 'It runs hooks only in a folder that you trust.',
  codex: 'It skips each hook until you trust it: type /hooks there.',
  pi: 'It needs version 0.87 or newer.',
  gemini: 'It runs hooks only in a folder that you trust.',
};

/** Settings that turn all of a host's hooks off: the files in its folder, the key and the value. */
const SWITCHES: Partial<Record<HostName, { files: string[]; at: string[]; value: Json }>> = {
  claude: { files: ['settings.json', 'settings.local.json'], at: ['disableAllHooks'], value: true },
  gemini: { files: ['settings.json'], at: ['hooksConfig', 'enabled'], value: false },
};

export function examineHosts(project: Project): HostReport[] {
  return HOST_NAMES.map((host) => {
    const target = targetOf(project, host);
    const setup = stateOf(project, target);
    const hooks = hooksOf(project.home, host, setup.since ?? 0);
    // A plugin that came from a marketplace is known only by its hooks.
    const isInUse = isSetUp(setup) || hooks.some(({ fired }) => fired);
    const isSilent = hooks.length > 0 && hooks.every(({ fired }) => !fired);
    const problems = [
      setup.problem,
      setup.state === 'outdated' && `Its set-up is incomplete or out of date. Run \`goalseal setup ${host}\`.`,
      ...(isInUse ? switchedOff(project, host, target) : []),
      isInUse &&
        isSilent &&
        `No hook has fired since set-up. Start ${target.title} anew and send a prompt. ${WHY_SILENT[host] ?? ''}`.trim(),
    ].filter((problem) => typeof problem === 'string');
    return {
      host,
      title: target.title,
      found: isFound(project, host),
      setup: setup.state,
      hooks: isInUse ? hooks : [],
      problems,
    };
  });
}

function hooksOf(home: string, name: HostName, since: number): HostReport['hooks'] {
  const host = HOOK_HOSTS.find((other) => other === name);
  return (host ? lastFired(home, host) : []).map(({ event, at }) => ({
    event,
    fired: at !== null && at >= since ? new Date(at).toISOString() : null,
  }));
}

function switchedOff({ root }: Project, host: HostName, { folder }: Target): string[] {
  const { files, at, value } = SWITCHES[host] ?? { files: [], at: [], value: null };
  const isSet = (path: string): boolean => {
    try {
      return new Draft(path).presenceOf({ kind: 'key', path, at, value }) === 'present';
    } catch {
      return false; // A host takes no switch from a file that can't be read.
    }
  };
  return [...new Set([folder, join(root, `.${host}`)])]
    .flatMap((place) => files.map((name) => join(place, name)))
    .filter(isSet)
    .map((path) => `${at.join('.')} in ${path} turns every hook off. Take it out.`);
}
