import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hostFolders } from '../../agents/host-files.ts';
import { Refusal } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import type { Project } from '../../operations/project.ts';
import type { Target } from '../../operations/upkeep/setup.ts';
import { locate } from '../../workspace/locate.ts';
import { invocationIn } from './invocation.ts';
import * as recipes from './recipes.ts';

interface Host {
  title: string;
  recipe: recipes.Recipe;
  gives: string;
  /** What is left for the person to do. */
  next: string;
}

const EVERYTHING = 'hooks, tools, commands, skills and agents';

const HOSTS = {
  claude: {
    title: 'Claude Code',
    recipe: recipes.claude,
    gives: `a plugin with ${EVERYTHING}, and a status line`,
    next: 'Start it anew, and type /goalseal:welcome.',
  },
  codex: {
    title: 'Codex',
    recipe: recipes.codex,
    gives: `a plugin with ${EVERYTHING}`,
    next: 'Start it anew, trust the hooks when it asks (it skips them until you do), and type $goalseal:welcome.',
  },
  pi: {
    title: 'pi',
    recipe: recipes.pi,
    gives: 'a package with hooks, tools, commands, skills and a footer',
    next: 'Start it anew, and type /goalseal-welcome.',
  },
  gemini: {
    title: 'Gemini CLI',
    recipe: recipes.gemini,
    gives: EVERYTHING,
    next: 'Start it anew in a folder that you trust, and type /goalseal:welcome.',
  },
  copilot: {
    title: 'Copilot CLI',
    recipe: recipes.copilot,
    gives: EVERYTHING,
    next: 'Start it anew, and type /goalseal-welcome.',
  },
  cursor: {
    title: 'Cursor',
    recipe: recipes.cursor,
    gives: `a rule, ${EVERYTHING}, for this project`,
    next: 'Reload the window, allow the goalseal server, and type /goalseal-welcome.',
  },
  opencode: {
    title: 'OpenCode',
    recipe: recipes.opencode,
    gives: 'tools, commands, skills and agents',
    next: 'Start it anew, and type /goalseal-welcome.',
  },
  'agents-md': {
    title: 'AGENTS.md',
    recipe: recipes.agentsMd,
    gives: 'a few lines for any agent that reads it',
    next: 'Aider reads it with `aider --read AGENTS.md`.',
  },
} satisfies Record<string, Host>;

export type HostName = keyof typeof HOSTS;
export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

const OTHER_NAMES = new Map<string, HostName>([
  ['claude-code', 'claude'],
  ['aider', 'agents-md'],
  ['agents', 'agents-md'],
  ['agents.md', 'agents-md'],
]);

export function hostNamed(word: string): HostName {
  const name = HOST_NAMES.find((known) => known === word.toLowerCase()) ?? OTHER_NAMES.get(word.toLowerCase());
  if (name) return name;
  throw new Refusal(
    'bad_input',
    `There is no host named "${oneLine(word, 40)}".`,
    `Choose from ${HOST_NAMES.join(', ')}.`,
  );
}

/** Whether there is a sign that the person uses this host. Nothing is run to find out. */
export function isFound({ caller: { env } }: Project, name: HostName): boolean {
  return name !== 'agents-md' && (locate(name, env) !== null || existsSync(hostFolders(env)[name]));
}

export function targetOf({ root, caller: { env } }: Project, name: HostName): Target {
  const { recipe, ...words } = HOSTS[name];
  // Cursor has rules only in a project.
  const folders = { ...hostFolders(env), cursor: join(root, '.cursor'), 'agents-md': root };
  const folder = folders[name];
  const inProject = name === 'cursor' || name === 'agents-md';
  return { host: name, ...words, folder, inProject, pieces: recipe(folder, invocationIn(env)) };
}
