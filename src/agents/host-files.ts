import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Files from which a host takes hooks, servers, plugins or allow rules, that is, what it runs outside its sandbox. */
export const IN_PROJECT = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.mcp.json',
  '.codex/config.toml',
  '.codex/hooks.json',
  '.codex/rules',
  '.gemini/settings.json',
  '.gemini/policies',
  '.cursor/cli.json',
  '.cursor/hooks.json',
  '.cursor/mcp.json',
  '.github/hooks',
  '.github/extensions',
  '.github/copilot/settings.json',
  '.github/copilot/settings.local.json',
  '.pi/settings.json',
  '.pi/mcp.json',
  '.pi/extensions',
  'opencode.json',
  'opencode.jsonc',
  '.opencode/opencode.json',
  '.opencode/opencode.jsonc',
  '.opencode/tool',
  '.opencode/tools',
  '.opencode/plugin',
  '.opencode/plugins',
];

type HostFolders = Record<'claude' | 'codex' | 'pi' | 'gemini' | 'opencode' | 'copilot' | 'cursor', string>;

/**
 * The same in the user's settings, by host. A change to one that is `watched` halts a run. The `others` change in
 * ordinary use, so only an agent's own attempt on them is refused.
 */
const IN_HOME: { host: keyof HostFolders; usual: string; watched: string[]; others: string[] }[] = [
  {
    host: 'claude',
    usual: '.claude',
    watched: ['settings.json'],
    others: ['settings.local.json', 'plugins', 'skills/goalseal'],
  },
  { host: 'codex', usual: '.codex', watched: ['hooks.json'], others: ['config.toml', 'rules', 'plugins', 'goalseal'] },
  { host: 'pi', usual: '.pi/agent', watched: ['settings.json', 'mcp.json', 'extensions'], others: [] },
  { host: 'gemini', usual: '.gemini', watched: ['settings.json'], others: ['extensions', 'policies'] },
  {
    host: 'opencode',
    usual: '.config/opencode',
    watched: ['plugin', 'plugins', 'tool', 'tools'],
    others: ['opencode.json', 'opencode.jsonc'],
  },
  {
    host: 'copilot',
    usual: '.copilot',
    watched: ['hooks', 'extensions'],
    others: ['mcp-config.json', 'settings.json', 'config.json', 'installed-plugins'],
  },
  { host: 'cursor', usual: '.cursor', watched: ['hooks.json'], others: ['mcp.json', 'cli-config.json', 'plugins'] },
];

/** From the top of a project, or from a user's home: whatever can switch a hook off, or add one. */
export const HOOK_CONFIG: string[] = [
  ...IN_PROJECT,
  '.claude.json',
  ...IN_HOME.flatMap(({ usual, watched, others }) => [...watched, ...others].map((name) => `${usual}/${name}`)),
];

const XDG_DEFAULTS = { CONFIG: '.config', DATA: '.local/share', STATE: '.local/state', CACHE: '.cache' };

/** Windows programs pay no heed to HOME, which Git Bash sets. */
export function userHomeOf(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

export function xdgFolder(env: NodeJS.ProcessEnv, kind: keyof typeof XDG_DEFAULTS, name: string): string {
  return resolve(env[`XDG_${kind}_HOME`] || join(userHomeOf(env), XDG_DEFAULTS[kind]), name);
}

/** Where each host keeps the user's settings and its own records. */
export function hostFolders(env: NodeJS.ProcessEnv): HostFolders {
  const home = userHomeOf(env);
  return {
    claude: resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude')),
    codex: resolve(env.CODEX_HOME || join(home, '.codex')),
    pi: resolve(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent')),
    gemini: resolve(env.GEMINI_CLI_HOME || home, '.gemini'),
    opencode: xdgFolder(env, 'CONFIG', 'opencode'),
    copilot: resolve(env.COPILOT_HOME || join(home, '.copilot')),
    cursor: join(home, '.cursor'),
  };
}

/** The files that a run watches, each as it is named to a person and where it is. */
export function watchedFiles(root: string, env: NodeJS.ProcessEnv): [name: string, path: string][] {
  const folders = hostFolders(env);
  return [
    ...IN_PROJECT.map((name): [string, string] => [name, join(root, name)]),
    ...IN_HOME.flatMap(({ host, usual, watched }) =>
      watched.map((name): [string, string] => [`~/${usual}/${name}`, join(folders[host], name)]),
    ),
  ];
}

/** `HOOK_CONFIG` under each of `tops`, and wherever the environment has moved a host's folder. */
export function hookConfigIn(tops: readonly string[], env: NodeJS.ProcessEnv): { folder: string; names: string[] }[] {
  const folders = hostFolders(env);
  return [
    ...tops.map((folder) => ({ folder, names: HOOK_CONFIG })),
    ...IN_HOME.map(({ host, watched, others }) => ({ folder: folders[host], names: [...watched, ...others] })),
  ];
}
