import { basename, resolve, sep } from 'node:path';
import { hookConfigIn, userHomeOf } from '../../../agents/host-files.ts';
import type { Binding } from '../../../goal/session/binding.ts';
import { realPathOf } from '../../../workspace/paths.ts';
import type { Seat } from '../visit.ts';

/** An absolute and tidy path in a form that starts with that of each folder above it. Some file systems ignore case and Unicode form. */
function keyOf(path: string): string {
  const key = (sep === '/' ? path : path.replaceAll(sep, '/')).normalize().toLowerCase();
  return key.endsWith('/') ? key : `${key}/`;
}

export function isWithin(folder: string, path: string): boolean {
  return keyOf(path).startsWith(keyOf(folder));
}

/** Git Bash, in which hosts run commands on Windows, writes C:\ as /c/. */
export function withDrive(word: string): string {
  return word.replace(/^\/([a-z])(?:\/|$)/i, '$1:/');
}

/** The places that an agent at work on a goal has to leave alone. */
export class Bounds {
  readonly userHome: string;
  readonly #state: string[];
  #guarded: string[] | undefined;

  constructor(
    private readonly seat: Seat,
    private readonly binding: Binding,
  ) {
    this.userHome = userHomeOf(seat.env);
    this.#state = [seat.home, realPathOf(seat.home)];
  }

  /** A word as a path, both as it is written and with its links followed. */
  pathsOf(word: string, folder: string): string[] {
    const isAtHome = word === '~' || word.startsWith('~/') || word.startsWith(`~${sep}`);
    const path = resolve(folder, isAtHome ? this.userHome + word.slice(1) : sep === '/' ? word : withDrive(word));
    const real = realPathOf(path);
    return real === path ? [path] : [path, real];
  }

  /** Not even to be read: held-out checks are kept there. */
  isState(path: string): boolean {
    return this.#state.some((folder) => isWithin(folder, path));
  }

  /** Whether a real path lies in the project or a temporary folder, and holds nothing that its user would miss. */
  isDisposable(path: string): boolean {
    const { root } = this.binding;
    const { TMPDIR, TEMP } = this.seat.env;
    const tops = [root, ...[TMPDIR, TEMP, '/tmp', '/var/tmp'].flatMap((top) => (top ? realPathOf(resolve(top)) : []))];
    const holds = (folder: string): boolean => isWithin(path, folder);
    const isKept = holds(root) || holds(realPathOf(this.userHome)) || basename(path).toLowerCase() === '.git';
    return !isKept && tops.some((top) => isWithin(top, path) && !holds(top));
  }

  /** `withContents`: the change reaches whatever lies under `path` too, as a removal does. */
  isGuarded(path: string, withContents = false): boolean {
    const { root, slug } = this.binding;
    const { visit, env } = this.seat;
    this.#guarded ??= [
      ...hookConfigIn([...new Set([root, resolve(visit.cwd), this.userHome, realPathOf(this.userHome)])], env),
      { folder: root, names: ['receipt.json', 'receipt.md', 'goal-state.md'].map((name) => `goals/${slug}/${name}`) },
      // Usage and exit codes are read from the transcript.
      ...[...this.#state, visit.transcript].flatMap((folder) => (folder ? { folder, names: [] } : [])),
    ].flatMap(({ folder, names }) => {
      // Not by `join`: so many calls of it would take a tenth of a hook's time.
      const top = keyOf(folder);
      return names.length === 0 ? top : names.map((name) => `${top}${name.normalize().toLowerCase()}/`);
    });
    const key = keyOf(path);
    return this.#guarded.some((guarded) => key.startsWith(guarded) || (withContents && guarded.startsWith(key)));
  }
}
