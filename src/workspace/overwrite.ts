import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../goal/refusal.ts';
import { listOf } from '../goal/text.ts';
import { markedGoalId } from './goal-folder.ts';

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** The views that goalseal writes beside a goal file without reading them first. */
const GENERATED_NAMES = ['.gitignore', 'goal-state.md', 'orientation.md', 'specification.md'];

/** Whether writing to `path` would replace a link, or a file with content that `isOwnOutput` does not recognise. */
export function holdsUserData(path: string, isOwnOutput: (content: string) => boolean): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0)) return false;
  return !stats.isFile() || stats.size > MAX_OUTPUT_BYTES || !isOwnOutput(readFileSync(path, 'utf8'));
}

/** Call it before goalseal first writes into goals/`slug`, which may be a directory that the user keeps notes in. */
export function refuseToOverwriteNotes(root: string, slug: string): void {
  const isFile = (path: string): boolean => existsSync(join(root, path)) && lstatSync(join(root, path)).isFile();
  const paths = GENERATED_NAMES.map((name) => `goals/${slug}/${name}`).filter(isFile);
  if (paths.length === 0 || (isFile(`goals/${slug}/.gitignore`) && markedGoalId(root, slug))) return;
  throw new Refusal(
    'bad_input',
    `goalseal would overwrite ${listOf(paths)}, since it generates files of that name for the goal ${slug}.`,
    'Rename or remove each, or give the goal another name.',
  );
}
