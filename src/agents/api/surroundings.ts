import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import type { AgentChoice, Isolation } from '../../goal/state/turn.ts';
import type { Access } from '../../process/access.ts';
import { type Confinement, createConfinement } from '../../process/confinement/confinement.ts';
import { findSandbox, type Sandbox } from '../../process/sandbox.ts';
import type { AgentSetting, Turn } from '../agent.ts';
import { isolationUnder } from '../host.ts';
import { IN_PROJECT } from '../host-files.ts';

/** Through these an agent could have something run later, outside the sandbox. */
const READ_ONLY_IN_PROJECT = ['.git', 'goals', ...IN_PROJECT];

export function sandboxFor({ choice, env, root }: AgentSetting): Sandbox | null {
  const sandbox = choice.bypass ? null : findSandbox(env, root);
  if (sandbox && !sandbox.canIsolateNetwork && !choice.network) {
    throw new Refusal(
      'bad_input',
      "bubblewrap cannot set up a network namespace here, so the built-in agent's commands would have the network.",
      'Pass --network to accept that. The limits on files and variables still apply.',
    );
  }
  if (sandbox || choice.bypass) return sandbox;
  throw new Refusal(
    'bad_input',
    "There is no sandbox here for the built-in agent's commands.",
    'Install bubblewrap on Linux, or pass --bypass to let the model run commands with your rights.',
  );
}

export function isolationOf(choice: AgentChoice): Isolation {
  return isolationUnder({ title: 'goalseal', placeholders: [] }, choice);
}

/** The rules for an agent that may write in `writable` and the turn's temporary folder, but not where others have `claimed`. */
export function rulesFor(setting: AgentSetting, turn: Turn, writable: string[], claimed: string[] = []): Access[] {
  const { root, home, hidden = [] } = setting;
  const all = (mode: Access['mode'], paths: readonly string[]): Access[] => paths.map((path) => ({ path, mode }));
  const readOnly = [...READ_ONLY_IN_PROJECT.map((name) => join(root, name)), ...claimed];
  return [
    ...all('read', [root, turn.scratch]),
    ...all('write', [...writable, temporaryFolder(turn)]),
    ...all('read', readOnly),
    ...all('hide', [home, ...hidden]),
  ];
}

/** The goal's grants are for its checks. What a command prints goes to the model, so it gets none of them. */
export function getCommandConfinement(
  { choice, root }: AgentSetting,
  { env }: Turn,
  sandbox: Sandbox | null,
): Confinement {
  const allowances = { hosts: choice.network ? ['*'] : [], variables: [], paths: [] };
  return createConfinement({ sandbox, root, env, allowances, isOffline: !choice.network });
}

export function commandEnvironment(turn: Turn): NodeJS.ProcessEnv {
  const folder = temporaryFolder(turn);
  mkdirSync(folder, { recursive: true });
  // The user's own caches are read-only in the sandbox, and npm and Go do not work without one.
  const caches = { npm_config_cache: join(folder, 'npm'), XDG_CACHE_HOME: join(folder, 'cache') };
  return { ...turn.env, ...caches, TMPDIR: folder };
}

function temporaryFolder({ scratch }: Turn): string {
  return join(scratch, 'tmp');
}
