import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { formatCount } from '../../goal/units.ts';
import { git } from '../../workspace/git.ts';
import { OWN_FILES } from '../../workspace/goal-folder.ts';
import { settledStampOf } from '../../workspace/lent/content.ts';
import { NEVER_SOURCE, ObjectStore } from '../../workspace/object-store.ts';
import { projectPath } from '../../workspace/paths.ts';
import type { ToolContext } from '../tool.ts';

const MAX_FILES = 500_000;
const MAX_FILE_BYTES = 32 * 1024 * 1024;
const LIST = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
const EXCLUDES = [...NEVER_SOURCE, ...OWN_FILES].map((pattern) => `--exclude=${pattern}`);

/** Far smaller than `Stats`, which would cost more to keep than to get. */
export interface ListedFile {
  size: number;
  stamp: string | null;
}

export type Listing = ReadonlyMap<string, ListedFile>;

/**
 * The project's plain files by path, as git's ignore rules have it. No link is followed. The `likely` ones are looked
 * at while git is still listing.
 */
export async function filesOf(context: ToolContext, likely: Iterable<string> = []): Promise<Listing> {
  const { root, home } = context;
  const homeInProject = `${projectPath(root, home)}/`;
  const files = new Map<string, ListedFile>();
  const lookAt = lookerUnder(root);
  async function addAll(folder: string): Promise<void> {
    for (const name of await namesIn(join(root, folder), context)) {
      const path = folder + (name.endsWith('/') ? name.slice(0, -1) : name);
      const found = path.startsWith(homeInProject) ? null : lookAt(path);
      // git names a submodule or a nested repository, and not what is in it.
      if (found === 'folder' && lookAt(`${path}/.git`)) await addAll(`${path}/`);
      else if (found && found !== 'folder' && found.size <= MAX_FILE_BYTES) files.set(path, found);
    }
  }
  const adding = addAll('');
  for (const path of likely) lookAt(path);
  await adding;
  return files;
}

async function namesIn(cwd: string, { home, env }: ToolContext): Promise<string[]> {
  const user = env.HOME ?? homedir();
  let { stdout } = await git(['-c', 'core.fsmonitor=false', ...LIST, ...EXCLUDES], {
    cwd,
    // The user's own ignore file counts too.
    env: { HOME: user, XDG_CONFIG_HOME: env.XDG_CONFIG_HOME ?? '', GIT_CONFIG_GLOBAL: join(user, '.gitconfig') },
    accept: () => true,
  });
  // Outside a repository, an empty one of our own lets git read the ignore files all the same.
  if (stdout.length === 0) {
    ({ stdout } = await new ObjectStore(join(home, 'cache', 'empty.git'), cwd).git([...LIST, ...EXCLUDES]));
  }
  const names = stdout.toString().split('\0').slice(0, -1);
  if (names.length <= MAX_FILES) return names;
  throw new Refusal(
    'bad_input',
    `${cwd} has more than ${formatCount(MAX_FILES)} files that are not ignored.`,
    'Index a smaller folder, or list generated files in .gitignore.',
  );
}

type Found = ListedFile | 'folder' | null;

/** Looks at each path once, and only in real folders: git still lists a tracked file whose folder is now a link. */
function lookerUnder(root: string): (path: string) => Found {
  const known = new Map<string, Found>([['', 'folder']]);
  return function lookAt(path: string): Found {
    let found = known.get(path);
    if (found !== undefined) return found;
    const parent = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    found = lookAt(parent) === 'folder' ? foundAt(`${root}/${path}`) : null;
    known.set(path, found);
    return found;
  };
}

function foundAt(place: string): Found {
  try {
    const stats = lstatSync(place);
    return stats.isFile()
      ? { size: stats.size, stamp: settledStampOf(stats) || null }
      : stats.isDirectory()
        ? 'folder'
        : null;
  } catch {
    return null; // Deleted, or in a folder that is not ours to enter.
  }
}
