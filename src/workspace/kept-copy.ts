import {
  existsSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { guardOptions } from '../guard/refuse.ts';
import { redact } from '../guard/secrets.ts';
import { type GitResult, readable, splitRaw } from './git.ts';
import { copySharedFiles } from './goal-folder.ts';
import type { ObjectStore } from './object-store.ts';
import { isInside } from './paths.ts';

const LONG_AGO = new Date('2000-01-01');
export const INDEX = 'index';
/** The index of a copy that another goal has left. */
export const INHERITED_INDEX = 'inherited-index';

/** A folder that is made to hold one snapshot after another. Only what differs is written, with a fresh time. */
export class KeptCopy {
  /** The files. They keep the project's folder name, which some tools read. */
  readonly files: string;

  constructor(
    readonly folder: string,
    private readonly store: ObjectStore,
    private readonly env: NodeJS.ProcessEnv,
    /** The project's path in a repository whose other files are to be linked around the copy. */
    prefix?: string,
  ) {
    this.files = join(folder, 'files', prefix ? join('repository', prefix) : basename(store.root));
    mkdirSync(this.files, { recursive: true, mode: 0o700 });
  }

  /** Afterwards it holds `tree`, the paths in `keep` as they were, and nothing else. */
  async fill(tree: string, keep: readonly string[]): Promise<void> {
    const inherited = join(this.folder, INHERITED_INDEX);
    if (existsSync(inherited)) {
      // Nothing that another goal's checks built may pass for this one's.
      await this.#git(['clean', '-ffdxq'], inherited);
      const beside = readdirSync(dirname(this.files)).filter((name) => name !== basename(this.files));
      for (const name of beside) rmSync(join(this.files, '..', name), { recursive: true, force: true });
      renameSync(inherited, join(this.folder, INDEX));
    }
    await this.#git(['clean', '-ffdxq', ...keep.map(exclusion)]);
    await this.#git(['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', tree]);
    // A goal file that was never signed has not passed the guard.
    const { env } = this;
    copySharedFiles(this.store.root, this.files, (text) => (guardOptions(env).guard ? redact(text, env) : text));
    await this.#repointLinks();
  }

  /** Makes files look older than any source, so that a build which compares times does not take them for fresh. */
  age(paths: readonly string[]): void {
    for (const path of paths) lutimesSync(join(this.files, path), LONG_AGO, LONG_AGO);
  }

  /** What has been changed or created since `fill`. A new folder counts as one path. */
  async traces(keep: readonly string[]): Promise<{ changed: string[]; created: string[] }> {
    const args = ['ls-files', '-z', '-t', '--modified', '--others', '--directory', '--no-empty-directory'];
    const records = splitRaw((await this.#git([...args, ...[...keep, 'goals'].map(exclusion)])).stdout).map(readable);
    const tagged = (tag: string): string[] => records.flatMap((record) => (record[0] === tag ? record.slice(2) : []));
    return { changed: tagged('C'), created: tagged('?') };
  }

  /** A link into the project must lead into the copy, and one out of it to where it always led. */
  async #repointLinks(): Promise<void> {
    const { root } = this.store;
    const entries = splitRaw((await this.#git(['ls-files', '-z', '--stage'])).stdout);
    for (const entry of entries.filter((record) => record.startsWith('120000'))) {
      const path = readable(entry.slice(entry.indexOf('\t') + 1));
      const link = join(this.files, path);
      if (process.platform === 'win32' || !existsSync(dirname(link))) continue;
      const from = dirname(join(root, path));
      const written = readlinkSync(link);
      const target = resolve(from, written);
      const wanted = isInside(root, target) ? relative(from, target) || '.' : target;
      if (resolve(dirname(link), written) === resolve(dirname(link), wanted)) continue;
      rmSync(link);
      symlinkSync(wanted, link);
    }
  }

  #git(args: readonly string[], index = join(this.folder, INDEX)): Promise<GitResult> {
    // Whoever holds the copy is its only user, so a lock can only be left over from a crash.
    rmSync(`${index}.lock`, { force: true });
    return this.store.git(args, { cwd: this.files, index, env: { GIT_WORK_TREE: this.files } });
  }
}

function exclusion(path: string): string {
  return `--exclude=/${path.replace(/[\\*?[ ]/g, '\\$&')}`;
}
