import { homedir, userInfo } from 'node:os';
import { isAbsolute, join } from 'node:path';

/** Variables that move a directory which is otherwise at this path in the home directory. */
const RELOCATING_VARIABLES = {
  '.config/': 'XDG_CONFIG_HOME',
  '.local/share/': 'XDG_DATA_HOME',
  '.local/state/': 'XDG_STATE_HOME',
  '.cache/': 'XDG_CACHE_HOME',
  '.cargo/': 'CARGO_HOME',
  '.gradle/': 'GRADLE_USER_HOME',
  '.cache/huggingface/': 'HF_HOME',
  '.gemini': 'GEMINI_CLI_HOME',
  '.z': 'ZDOTDIR',
};

export function getHomeDirectory(env: NodeJS.ProcessEnv): string {
  return env.HOME || homedir();
}

/** The account's home directory stays readable by its path when HOME points elsewhere. */
export function getAccountHomeDirectory(): string | null {
  try {
    return userInfo().homedir;
  } catch {
    // A container may run under a user id that has no passwd entry.
    return null;
  }
}

/** Every location of `name`, which is relative to the home directory, under the variables in `env`. */
export function locateInHome(name: string, env: NodeJS.ProcessEnv): string[] {
  const relocated = Object.entries(RELOCATING_VARIABLES).flatMap(([prefix, variable]) => {
    const directory = env[variable];
    if (!directory || !isAbsolute(directory) || !name.startsWith(prefix)) return [];
    return join(directory, prefix.endsWith('/') ? name.slice(prefix.length) : name);
  });
  return [...relocated, join(getHomeDirectory(env), name)];
}
