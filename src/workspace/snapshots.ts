import { existsSync, linkSync, lstatSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '../goal/refusal.ts';
import { formatCount } from '../goal/units.ts';
import { filterIgnoredIn, isIgnoreFile, NO_EXCLUSION_RULES, openExclusionRules } from './excluded/rules.ts';
import { listParents } from './file-modes.ts';
import { git, joinRaw, onDisk, type RawPath, readable, splitRaw } from './git.ts';
import { isInToolFolder } from './goal-folder.ts';
import { CLOCK_STEP_MS } from './lent/content.ts';
import { ModeTable } from './mode-table.ts';
import { keyOfPath, ObjectStore } from './object-store.ts';
import { projectPath } from './paths.ts';

const MAX_FILES = 500_000;
export const MAX_FILE_BYTES: number = 100 * 1024 * 1024;
/** From here on, one pack is quicker than a file for each object. */
const PACK_FROM_FILES = 50;
const EMPTY_FILE = { mode: '100644', object: 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391' };

interface SigningSnapshot {
  snapshot: string;
  /** What the ignore rules leave out of it. */
  uncaptured: RawPath[];
}

/** What a signing adds to a snapshot, and takes out of it. */
interface Reach {
  also?: RawPath[];
  /** A file that has grown past this is forgotten. During a goal none is, or it would seem deleted. */
  mostBytes?: number;
}

/** Records the project's files as git trees in a private store. The project need not be a repository. */
export class Snapshots {
  readonly store: ObjectStore;
  /** Paths that were ignored at signing. They stay out even if the rules change, so `rewind` never deletes them. */
  #uncaptured: ReadonlySet<RawPath>;
  /** The same for paths that have been ignored since. */
  #pinned: ReadonlySet<RawPath> = new Set();
  /** The files that the last snapshot left out although no rule now ignores them. */
  #skipped: RawPath[] | undefined;
  readonly #sharedIndex: string;
  readonly #homeInProject: RawPath;

  constructor(
    private readonly home: string,
    name: string,
    root: string,
    uncaptured: readonly RawPath[],
  ) {
    this.store = new ObjectStore(join(home, 'snapshots', name), root);
    this.#uncaptured = new Set(uncaptured);
    this.#sharedIndex = join(this.store.folder, 'index');
    this.#homeInProject = `${Buffer.from(projectPath(root, home)).toString('latin1')}/`;
  }

  get isEmpty(): boolean {
    return !existsSync(this.#sharedIndex);
  }

  take(): Promise<string> {
    return this.withCurrentIndex(async (_, tree) => tree);
  }

  /**
   * Takes a snapshot under the ignore rules as they now stand. A new store borrows from the project's common one,
   * so that unchanged files are read and kept once. Only a store that `lasts` adds to that, since it never shrinks.
   */
  async takeForSigning({ lasts = false } = {}): Promise<SigningSnapshot> {
    const { root, folder } = this.store;
    const name = `project-${keyOfPath(root)}`;
    const borrows = this.isEmpty && (lasts || existsSync(join(folder, '..', name)));
    const common = borrows ? new Snapshots(this.home, name, root, []) : null;
    const inCommon = common && lasts && (await common.#takeUnderRules({ isBorrowed: true }));
    if (common) {
      this.store.borrowFrom(common.store);
      await this.#withIndex(async () => {}, common.#sharedIndex);
    }
    const taken = inCommon || (await this.#takeUnderRules({ isBorrowed: borrows }));
    this.#uncaptured = new Set(taken.uncaptured);
    return taken;
  }

  /** An index that others have filled may hold files that are ignored by now. */
  async #takeUnderRules({ isBorrowed }: { isBorrowed: boolean }): Promise<SigningSnapshot> {
    const rulesFile = openExclusionRules(this.store);
    // To sign again accepts the user's changes to the rules. An agent's never bring a file into view.
    if (!rulesFile.read().isChangedByAgent) {
      this.#uncaptured = new Set();
      rulesFile.write(NO_EXCLUSION_RULES);
    }
    const [tracked] = await Promise.all([this.#trackedButIgnored(), isBorrowed && this.#forgetIgnored()]);
    const also = this.#uncaptured.size > 0 ? tracked.filter((raw) => !this.#isLeftOut(raw)) : tracked;
    return this.withCurrentIndex(async (index, snapshot) => ({ snapshot, uncaptured: await this.#leftOut(index) }), {
      also,
      mostBytes: MAX_FILE_BYTES,
    });
  }

  /** What the project holds and snapshots do not. A folder that is ignored as a whole is one path. */
  async ignored(): Promise<string[]> {
    const paths = await this.withCurrentIndex((index) => this.#leftOut(index));
    return paths.filter((raw) => this.#isUsers(raw)).map((raw) => readable(raw).replace(/\/$/, ''));
  }

  /** Like `ignored`, with a slash after each directory. It is cheaper, since it relies on the last snapshot. */
  async listExcluded(): Promise<RawPath[]> {
    if (!this.#skipped) await this.take();
    const args = ['ls-files', '-z', '--others', '--ignored', '--directory', '--exclude-standard'];
    const listed = splitRaw((await this.store.git(args, { index: this.#sharedIndex })).stdout);
    // git also lists a directory that holds only ignored files, and then lists those too.
    const entered = new Set(listed.flatMap((raw) => listParents(raw.slice(0, -1))).map((parent) => `${parent}/`));
    const ignored = listed.filter((raw) => !entered.has(raw) && !isIgnoreFile(raw));
    const paths = new Set([...ignored, ...(this.#skipped ?? [])].map((raw) => this.#signedAround(raw) ?? raw));
    return [...paths].filter((raw) => this.#isUsers(raw) && !isInToolFolder(raw));
  }

  #isUsers(raw: RawPath): boolean {
    return !raw.startsWith(this.#homeInProject) && !raw.startsWith('goals/');
  }

  /** git holds no folder without a file in it, but a check may need one. */
  emptyFolders(): Promise<string[]> {
    return this.withCurrentIndex(async (index) => {
      const args = ['ls-files', '--others', '--directory', '-z', ...ObjectStore.EXCLUDES];
      const folders = splitRaw((await this.store.git(args, { index })).stdout).filter((raw) => raw.endsWith('/'));
      return folders.filter((raw) => !this.#isLeftOut(raw)).map(readable);
    });
  }

  /** Brings an index up to date with the files, lends it to `work`, and keeps it to make the next snapshot quick. */
  withCurrentIndex<Result>(work: (index: string, tree: string) => Promise<Result>, reach: Reach = {}): Promise<Result> {
    return this.#withIndex(async (index) => {
      const began = Date.now();
      const read = await this.#refresh(index, reach);
      if (read.length > 0) new ModeTable(this.store).recordNewModes(read);
      const result = await work(index, await this.store.treeOf(index));
      await this.#distrust(
        index,
        read.filter((raw) => this.#couldChangeUnseen(raw, began)),
      );
      return result;
    });
  }

  #withIndex<Result>(work: (index: string) => Promise<Result>, start = this.#sharedIndex): Promise<Result> {
    return this.store.withIndex(async (index) => {
      // git replaces an index and never edits it, so a link is as good as a copy.
      if (existsSync(start)) linkSync(start, index);
      const result = await work(index);
      if (existsSync(index)) renameSync(index, this.#sharedIndex);
      return result;
    });
  }

  async #forgetIgnored(): Promise<void> {
    if (this.isEmpty) return;
    await this.#withIndex(async (index) => {
      const args = ['ls-files', '-z', '--cached', '--ignored', ...ObjectStore.EXCLUDES];
      await this.#forget(index, splitRaw((await this.store.git(args, { index })).stdout));
    });
  }

  #forget(index: string, paths: RawPath[]): Promise<void> {
    return this.store.setEntries(
      index,
      paths.map((raw) => ({ raw, after: null })),
    );
  }

  // With the index up to date, a file that is neither in it nor ignored is too large, or was ignored at signing.
  async #leftOut(index: string): Promise<RawPath[]> {
    const args = ['status', '--porcelain', '-z', '-uall', '--ignored=matching', '--no-renames'];
    const records = splitRaw((await this.store.git(args, { index })).stdout);
    const paths = records.flatMap((record) => (/^(?:!!|\?\? (?!goals\/))/.test(record) ? record.slice(3) : []));
    return [...new Set(paths.filter((raw) => !isInToolFolder(raw)).map((raw) => this.#signedAround(raw) ?? raw))];
  }

  // git compares times to the second, and doubts a file only if its mtime is recent. A backdated one has just a ctime.
  #couldChangeUnseen(raw: RawPath, readAt: number): boolean {
    const stats = lstatSync(onDisk(this.store.root, raw), { throwIfNoEntry: false });
    const second = (ms = 0): number => Math.floor(ms / 1000);
    return second(stats?.mtimeMs) < second(stats?.ctimeMs) && second(stats?.ctimeMs) >= second(readAt - CLOCK_STEP_MS);
  }

  /** Setting an entry again clears its times, so the next snapshot reads the file. */
  async #distrust(index: string, paths: RawPath[]): Promise<void> {
    if (paths.length === 0) return;
    const doubted = new Set(paths);
    const entries = splitRaw((await this.store.git(['ls-files', '-z', '--stage'], { index })).stdout);
    const input = joinRaw(entries.filter((entry) => doubted.has(entry.slice(entry.indexOf('\t') + 1))));
    await this.store.git(['update-index', '-z', '--index-info'], { index, input });
  }

  /** Returns the paths that it read. */
  async #refresh(index: string, reach: Reach): Promise<RawPath[]> {
    const { store } = this;
    const { also = [], mostBytes = Number.POSITIVE_INFINITY } = reach;
    const rulesFile = openExclusionRules(store);
    const rules = rulesFile.read();
    this.#pinned = new Set(rules.pinned);
    const [{ stdout: differences }, created] = await Promise.all([
      store.git(['diff-files', '--name-status', '-z'], { index }),
      this.#untracked(index),
    ]);
    const records = splitRaw(differences);
    const touched = records.filter((_, at) => at % 2 === 1 && records[at - 1] !== 'D');
    const deleted = records.filter((_, at) => at % 2 === 1 && records[at - 1] === 'D');
    const unfit = touched.filter((raw) => !this.#fits(raw, mostBytes));
    await this.#forget(index, [...deleted, ...unfit, ...created.placeholders]);
    // A file may have become a repository, which the listing did not enter.
    if (unfit.length > 0) return this.#refresh(index, reach);
    // After a checkout many files have new times and old contents, and packing would compress each to find that out.
    if (touched.length >= PACK_FROM_FILES) await store.git(['update-index', '-q', '--refresh'], { index });

    // A new file that the user's rules ignore may be the user's own, although the agent has replaced those rules.
    const haveRulesChanged = rules.isChangedByAgent || [...touched, ...deleted, ...created.files].some(isIgnoreFile);
    if (rules.trustedTree && haveRulesChanged) {
      const candidates = created.files.filter((raw) => !isIgnoreFile(raw));
      this.#pinned = new Set([...rules.pinned, ...(await filterIgnoredIn(store, rules.trustedTree, candidates))]);
      rulesFile.write({ ...rules, pinned: [...this.#pinned] });
    }
    const added = [...created.files.filter((raw) => !this.#pinned.has(raw)), ...also];
    const paths = [...touched, ...added.filter((raw) => this.#fits(raw))];
    const read = new Set(paths);
    this.#skipped = created.listed.filter((raw) => !read.has(raw));
    if (paths.length === 0) return paths;
    const packed = paths.length >= PACK_FROM_FILES ? ['-c', 'core.bigFileThreshold=1'] : [];
    await store.git([...packed, 'update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      index,
      input: joinRaw(paths),
    });
    return paths;
  }

  // git does not enter a nested repository unless the index has a file in it, so each is given a placeholder.
  async #untracked(index: string): Promise<{ listed: RawPath[]; files: RawPath[]; placeholders: RawPath[] }> {
    const placeholders: RawPath[] = [];
    for (;;) {
      const { stdout } = await this.store.git(['ls-files', '--others', '-z', ...ObjectStore.EXCLUDES], { index });
      const listed = splitRaw(stdout);
      const files = listed.filter((raw) => !this.#isLeftOut(raw));
      if (files.length > MAX_FILES) {
        throw new Refusal(
          'bad_input',
          `${this.store.root} has more than ${formatCount(MAX_FILES)} files that are not ignored.`,
          'Work in a smaller folder, or list generated files in .gitignore.',
        );
      }
      const nested = files
        .flatMap((raw) => (raw.endsWith('/') ? `${raw}.goalseal-placeholder` : []))
        .filter((raw) => !placeholders.includes(raw));
      if (nested.length === 0) return { listed, files, placeholders };
      placeholders.push(...nested);
      await this.store.setEntries(
        index,
        nested.map((raw) => ({ raw, after: EMPTY_FILE })),
      );
    }
  }

  #isLeftOut(raw: RawPath): boolean {
    return raw.startsWith(this.#homeInProject) || this.#signedAround(raw) !== undefined;
  }

  /** The path or folder that was ignored at signing or since, and that `raw` is or lies in. */
  #signedAround(raw: RawPath): RawPath | undefined {
    const isListed = (path: RawPath): boolean => this.#uncaptured.has(path) || this.#pinned.has(path);
    for (let slash = raw.indexOf('/'); slash !== -1; slash = raw.indexOf('/', slash + 1)) {
      if (isListed(raw.slice(0, slash + 1))) return raw.slice(0, slash + 1);
    }
    return isListed(raw) ? raw : undefined;
  }

  #fits(raw: RawPath, mostBytes = MAX_FILE_BYTES): boolean {
    const stats = lstatSync(onDisk(this.store.root, raw), { throwIfNoEntry: false });
    return stats !== undefined && (stats.isFile() || stats.isSymbolicLink()) && stats.size <= mostBytes;
  }

  /** Files that the project commits although an ignore rule matches them. Without a repository there are none. */
  async #trackedButIgnored(): Promise<RawPath[]> {
    const args = [
      '-c',
      'core.fsmonitor=false',
      'ls-files',
      '-z',
      '--cached',
      '--ignored',
      '--exclude-per-directory=.gitignore',
    ];
    return splitRaw((await git(args, { cwd: this.store.root, accept: () => true })).stdout);
  }
}
