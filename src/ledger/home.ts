import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Agents are kept out of the state folder, so their worktrees lie beside it. */
export function worktreesFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.GOALSEAL_WORKTREES || `${homeFolder(env)}-worktrees`);
}

/** The folder for all state. It lies outside every project, where `git clean` and sandboxed agents cannot reach. */
export function homeFolder(env: NodeJS.ProcessEnv): string {
  if (env.GOALSEAL_HOME) return resolve(env.GOALSEAL_HOME);
  if (process.platform === 'win32') return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'goalseal');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'goalseal');
  return join(env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'goalseal');
}
