import { parsePatch } from 'diff';
import { sealedChecks } from '../../checks/seal/seal.ts';
import { sealOf } from '../../loop/proof/stored-seal.ts';
import { type DiffRequest, diff } from '../inspecting/diff.ts';
import type { Project } from '../project.ts';
import { openWorked } from '../session/unsigned.ts';

const MOST_FILES = 200;
const FILE_CHARACTERS = 60_000;
const TOTAL_CHARACTERS = 400_000;

export interface FilePatch {
  path: string;
  /** What happened to it besides its lines: added, removed, renamed, binary. */
  note: string;
  added: number;
  removed: number;
  /** A check rests on it, so that check counts it only as signed. */
  isProtected: boolean;
  hunks: string;
  isCut: boolean;
}

export interface MarkedDiff {
  files: FilePatch[];
  total: number;
  /** Left out, because only the user changed them. */
  userFiles: string[];
}

/** `diff` file by file, within bounds. Protected files come first, so that no bound can hide one. */
export async function markedDiff(
  project: Project,
  slug: string,
  range: Pick<DiffRequest, 'iteration' | 'upTo'> = {},
): Promise<MarkedDiff> {
  const { patch, userFiles } = await diff(project, { slug, ...range });
  const goal = openWorked(project, slug);
  const checks = goal.state.signature ? sealedChecks(goal.contract, sealOf(goal)) : [];
  const isProtected = (path: string): boolean => checks.some(({ roleOf }) => roleOf(path) !== null);
  const files = patch
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean)
    .map((section) => filePatch(section, isProtected))
    .sort((a, b) => Number(b.isProtected) - Number(a.isProtected));
  let room = TOTAL_CHARACTERS;
  const shown = files.slice(0, MOST_FILES).map((file) => {
    const hunks = file.hunks.slice(0, Math.min(room, FILE_CHARACTERS));
    room -= hunks.length;
    return { ...file, hunks, isCut: hunks.length < file.hunks.length };
  });
  return { files: shown, total: files.length, userFiles };
}

function filePatch(section: string, isProtected: (path: string) => boolean): FilePatch {
  const start = section.indexOf('\n@@ ') + 1 || section.length;
  const [header, hunks] = [section.slice(0, start), section.slice(start)];
  // The library trims a name in the --- and +++ lines, so that "a.js " would pass for a.js.
  const [file] = parsePatch(header.replace(/\n--- .*/s, '\n'));
  const paths = [file?.oldFileName, file?.newFileName].flatMap((name) => name?.match(/(?<=^[ab]\/).*/s) ?? []);
  const notes = [
    file?.isCreate && 'added',
    file?.isDelete && 'removed',
    file?.isRename && `renamed from ${paths[0]}`,
    file?.isBinary && 'binary',
    file?.oldMode && file.newMode && `mode ${file.oldMode} to ${file.newMode}`,
  ];
  return {
    path: paths.at(-1) ?? '',
    note: notes.filter(Boolean).join(', '),
    added: hunks.split('\n+').length - 1,
    removed: hunks.split('\n-').length - 1,
    isProtected: paths.some(isProtected),
    hunks,
    isCut: false,
  };
}
