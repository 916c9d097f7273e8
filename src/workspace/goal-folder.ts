import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { STAGING_PREFIX, writeUnder } from './no-links.ts';
import { namesInGoals } from './project.ts';
import { SIGNPOSTS } from './session-notes.ts';

/** How far the trail has been written. */
export const CURSOR = '.trail';
/** Views of the ledger. They can quote private output, so git ignores them. */
const TRAIL = [
  '.gitignore',
  CURSOR,
  'goal-state.md',
  'orientation.md',
  'specification.md',
  'report.html',
  ...['observations', 'decisions', 'actions', 'reviews'].map((folder) => `${folder}/[0-9]*.md`),
];
/** A stored format, not a message: the `.gitignore` of every existing goal has this text before its id. */
const GOAL_ID_PREFIX = '# Written by goalseal for goal ';
const GOAL_ID_PATTERN = new RegExp(`${GOAL_ID_PREFIX}([\\da-f-]{36})`);
/** Meant to be committed. */
const SHARED = ['goal.yaml', 'receipt.json', 'receipt.md'];

/** The rest of .agent/ belongs to other programs. */
export const TOOL_FOLDERS = { memory: '.agent/memory', index: '.agent/index' } as const;

/** Ignore patterns for what never counts as the agent's change. */
export const OWN_FILES: string[] = [
  '/goals/STOP',
  `/**/${STAGING_PREFIX}*`,
  ...Object.values(SIGNPOSTS).map((name) => `/${name}`),
  ...[...TRAIL, ...SHARED].map((name) => `/goals/*/${name}`),
  ...Object.values(TOOL_FOLDERS).map((folder) => `/${folder}/`),
];

export function sharedFilesOf(slug: string): string[] {
  return SHARED.map((name) => `goals/${slug}/${name}`);
}

export function isInToolFolder(path: string): boolean {
  return Object.values(TOOL_FOLDERS).some((folder) => `${path}/`.startsWith(`${folder}/`));
}

/** The bytes of the goal file, or of another file beside it. Null if there is no such file. */
export function readGoalFile(root: string, slug: string, name = 'goal.yaml'): Buffer | null {
  const path = pathIfFile(root, slug, name);
  return path === null ? null : readFileSync(path);
}

/** For comparing with what was signed, which was UTF-8. Node reads text in half the time that it takes for bytes. */
export function goalFileText(root: string, slug: string): string {
  const path = pathIfFile(root, slug, 'goal.yaml');
  return path === null ? '' : readFileSync(path, 'utf8');
}

function pathIfFile(root: string, slug: string, name: string): string | null {
  // `list` comes here for every goal, and `join` would take half the time.
  const path = `${root}/goals/${slug}/${name}`;
  return existsSync(path) && statSync(path).isFile() ? path : null;
}

/** Snapshots leave these files out, but a check that asks git what has changed would miss them. */
export function copySharedFiles(root: string, copy: string, cleaned: (text: string) => string): void {
  for (const slug of namesInGoals(root)) {
    for (const name of SHARED) {
      const path = join(root, 'goals', slug, name);
      if (existsSync(path) && lstatSync(path).isFile())
        writeInGoalFolder(copy, slug, name, cleaned(readFileSync(path, 'utf8')));
    }
  }
}

/** Replaces `goals/<slug>/<name>` in one step, and never through a link. */
export function writeInGoalFolder(root: string, slug: string, name: string, content: string): void {
  writeUnder(root, `goals/${slug}/${name}`, content);
}

/** The ignore file also carries the goal's id, which is how history follows a project to another disk. */
export function writeIgnoreFile(root: string, slug: string, id: string): void {
  writeInGoalFolder(root, slug, '.gitignore', `${GOAL_ID_PREFIX}${id}\n${TRAIL.map((name) => `/${name}\n`).join('')}`);
}

export function markedGoalId(root: string, slug: string): string | undefined {
  const path = join(root, 'goals', slug, '.gitignore');
  return existsSync(path) ? readFileSync(path, 'utf8').match(GOAL_ID_PATTERN)?.[1] : undefined;
}
