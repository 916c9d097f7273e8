import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type GitCall, git, joinRaw, type RawPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { isInside, realPathOf } from './paths.ts';

const PLACES = ['objects', 'index', 'info/exclude'].flatMap((name) => ['--git-path', name]);
/** Settings that decide what git calls changed or ahead. None of them starts a program. */
const SETTINGS = '^(core\\.(autocrlf|eol|filemode|excludesfile)|branch\\..*\\.(remote|merge)|remote\\..*\\.fetch)$';

async function ask(args: string[], call: GitCall): Promise<string> {
  return (await git(args, { ...call, accept: () => true })).stdout.toString();
}

/**
 * Gives a copy a repository of its own, with the project's refs and index, so that a check may call git freely.
 * Returns the project's object folder, which it borrows. Null if the copy has no repository.
 */
export async function lendRepository({ root, folder }: ObjectStore, copy: string): Promise<string | null> {
  const own = join(copy, '.git');
  rmSync(own, { recursive: true, force: true });
  if (!existsSync(join(root, '.git'))) return null;
  const [places, settings, cloned] = await Promise.all([
    ask(['rev-parse', '--path-format=absolute', ...PLACES], { cwd: root }),
    ask(['config', '-z', '--get-regexp', SETTINGS], { cwd: root }),
    git(['clone', '-q', '--mirror', '--shared', '--template=', root, own], { cwd: root, accept: () => true }),
  ]);
  const [objects, index = '', exclude = ''] = places.split('\n');
  // Git follows a link in `.git`, and the snapshots hold held-out checks.
  const isPrivate = (path: string): boolean => isInside(realPathOf(dirname(folder)), realPathOf(path));
  if (cloned.code !== 0 || !objects || isPrivate(objects)) {
    rmSync(own, { recursive: true, force: true });
    return null;
  }
  // The clone's remote is the project itself, and a mirror's push would overwrite it.
  const config = readFileSync(join(own, 'config'), 'utf8').replace(/^\[remote[^\n]*\n(?:\t[^\n]*\n)*/gm, '');
  writeFileSync(join(own, 'config'), `${config}[core]\nbare = false\n${configText(settings)}`);
  mkdirSync(join(own, 'info'), { recursive: true });
  for (const [name, from] of Object.entries({ index, 'info/exclude': exclude })) {
    if (existsSync(from) && statSync(from).isFile() && !isPrivate(from)) copyFileSync(from, join(own, name));
  }
  return objects;
}

/** Turns what `git config -z` lists back into a file. */
function configText(listing: string): string {
  const settings = [...listing.matchAll(/(\w+)\.(?:([^\n\0]+)\.)?(\w+)\n([^\0]*)\0/g)];
  const quote = (text: string): string => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  return settings
    .map(
      ([, section, name, key, value = '']) =>
        `[${section}${name ? ` ${quote(name)}` : ''}]\n${key} = ${quote(value)}\n`,
    )
    .join('');
}

/** Has the copy's repository look for the project's objects at `place`, where a sandbox mounts them. */
export function borrowObjectsAt(copy: string, place: string): void {
  writeFileSync(join(copy, '.git', 'objects', 'info', 'alternates'), place);
}

/**
 * Makes git take these files of the copy for committed, so that it blames no one for what was put back.
 * Only HEAD's tree is replaced: every commit keeps its id.
 */
export async function showAsCommitted(copy: string, paths: readonly RawPath[]): Promise<void> {
  if (paths.length === 0) return;
  const update = ['update-index', '--add', '--remove', '-z', '--stdin'];
  const apart = { cwd: copy, env: { GIT_INDEX_FILE: join(copy, '.git', 'index-of-head') } };
  const input = joinRaw(paths);
  await Promise.all([ask(update, { cwd: copy, input }), ask(['read-tree', 'HEAD'], apart)]);
  await ask(update, { ...apart, input });
  await ask(['replace', '--force', 'HEAD^{tree}', (await ask(['write-tree'], apart)).trim()], { cwd: copy });
}

/** The index has the times of the project's files, and commands such as `git diff-index` go by those alone. */
export async function refreshIndex(copy: string): Promise<void> {
  await ask(['update-index', '-q', '--ignore-submodules', '--refresh'], { cwd: copy });
}
