import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git } from './git.ts';
import { type Change, EMPTY_TREE, parseRawDiff } from './object-store.ts';

const MAX_ENTRIES = 1000;

/** One move of HEAD in the project's repository. */
export interface ReflogEntry {
  /** Identifies the entry, for `readReflogSince`. */
  cursor: string;
  previousCommit: string;
  commit: string;
  /** False for a checkout or a reset, which only selects a commit. */
  isCommit: boolean;
  /** The move happened between these times, in milliseconds. */
  earliestAt: number;
  latestAt: number;
}

/** The cursor of the newest entry. Empty if there is no repository, or no commit. */
export async function getReflogCursor(root: string): Promise<string> {
  return (await readReflog(root, 1))[0]?.cursor ?? '';
}

/** The entries after `cursor`, oldest first. */
export async function readReflogSince(root: string, cursor: string): Promise<ReflogEntry[]> {
  if ((await getReflogCursor(root)) === cursor) return [];
  const lines = await readReflog(root, MAX_ENTRIES + 1);
  const cursorIndex = lines.findIndex((line) => line.cursor === cursor);
  // The entry has expired, or the repository has been replaced: its history is not news.
  if (cursorIndex === -1 && cursor !== '' && lines.length <= MAX_ENTRIES) return [];
  const { stdout } = await git(['rev-parse', '--git-path', 'objects'], { cwd: root, accept: () => true });
  const objectDirectory = resolve(root, stdout.toString().trim());
  const entries = lines.slice(0, cursorIndex === -1 ? MAX_ENTRIES : cursorIndex).map((line, index): ReflogEntry => {
    const { commit, seconds, subject } = line;
    // The reflog has whole seconds, and GIT_COMMITTER_DATE overrides those. A new commit's object file is exact.
    const objectPath = join(objectDirectory, commit.slice(0, 2), commit.slice(2));
    const writtenAt = subject.startsWith('commit')
      ? statSync(objectPath, { throwIfNoEntry: false })?.mtimeMs
      : undefined;
    return {
      cursor: line.cursor,
      previousCommit: lines[index + 1]?.commit ?? EMPTY_TREE,
      commit,
      isCommit: !/^(?:checkout|reset)\b/.test(subject),
      earliestAt: writtenAt ?? seconds * 1000,
      latestAt: writtenAt ?? seconds * 1000 + 1000,
    };
  });
  return entries.reverse();
}

/** The files under `root` that the entry changed. Their objects are in the repository, and not in a snapshot store. */
export async function listCommittedChanges(root: string, { previousCommit, commit }: ReflogEntry): Promise<Change[]> {
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--relative', '--ignore-submodules', previousCommit, commit];
  return parseRawDiff((await git(args, { cwd: root, accept: () => true })).stdout);
}

async function readReflog(
  root: string,
  count: number,
): Promise<{ cursor: string; commit: string; seconds: number; subject: string }[]> {
  // The repository's configuration could name a program to verify signatures with.
  const args = ['log', '-g', `-${count}`, '--no-show-signature', '--date=unix', '--format=%H %gd %gs', 'HEAD', '--'];
  const { stdout } = await git(args, { cwd: root, accept: () => true });
  return [...stdout.toString().matchAll(/^(\w+) HEAD@\{(\d+)\} ?(.*)$/gm)].map(
    ([, commit = '', seconds = '', subject = '']) => ({
      cursor: `${commit} ${seconds}`,
      commit,
      seconds: Number(seconds),
      subject,
    }),
  );
}
