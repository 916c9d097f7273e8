import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { hasRealFolder, writeUnder } from './no-links.ts';

/** Where the active session goal is written for hosts that read a file. */
export const SIGNPOSTS = { codex: 'SESSION-GOAL.md', cursor: '.cursor/rules/session-goal.mdc' } as const;
export type SignpostHost = keyof typeof SIGNPOSTS;

const MARK = '<!-- Written by goalseal for goal ';
const CURSOR_HEAD = '---\ndescription: The active session goal\nalwaysApply: true\n---\n\n';

export function goalNoteName(slug: string): string {
  return `session-goals/${slug}.md`;
}

function contentOf(root: string, host: SignpostHost): string | null {
  const path = join(root, SIGNPOSTS[host]);
  if (!lstatSync(path, { throwIfNoEntry: false })) return null;
  return existsSync(path) && hasRealFolder(root, posix.dirname(SIGNPOSTS[host])) ? readFileSync(path, 'utf8') : '';
}

/** A file of that name that someone else wrote is left alone, and the answer is then false. */
export function writeSignpost(root: string, host: SignpostHost, goalId: string, text: string): boolean {
  if (contentOf(root, host)?.includes(MARK) === false) return false;
  writeUnder(root, SIGNPOSTS[host], `${host === 'cursor' ? CURSOR_HEAD : ''}${MARK}${goalId} -->\n\n${text}\n`);
  return true;
}

export function removeSignposts(root: string, goalId: string): void {
  for (const host of Object.keys(SIGNPOSTS) as SignpostHost[]) {
    if (contentOf(root, host)?.includes(MARK + goalId)) rmSync(join(root, SIGNPOSTS[host]));
  }
}
