import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname, join, posix, resolve } from 'node:path';
import { Refusal } from '../goal/refusal.ts';
import { type CommitResult, commitFiles } from './commits/commit-files.ts';
import type { CommitPolicy, Omission } from './commits/screening.ts';
import { TOOL_FOLDERS } from './goal-folder.ts';
import { isCache } from './ignored.ts';
import { saveLeftovers } from './leftovers.ts';
import { prepareWorktreeEnv } from './lent/environment.ts';
import { isDependencyFolder } from './lent/kinds.ts';
import { mirror } from './lent/mirror.ts';
import { isAtOrUnder, readText } from './lent/places.ts';
import { makeRealFolder, writeUnder } from './no-links.ts';
import { OwnGit } from './own-git.ts';
import { isInside, realPathOf } from './paths.ts';
import { inScratchFolder, throwUnlessHeld } from './scratch-folder.ts';

/** The repository that a project lies in. */
export interface Origin {
  git: OwnGit;
  top: string;
  /** The way from there to the project. */
  prefix: string;
  common: string;
  index: string;
}

export async function originOf(root: string, env: NodeJS.ProcessEnv): Promise<Origin> {
  const git = new OwnGit(root, env);
  const asked = ['--show-toplevel', '--git-common-dir', '--git-path', 'index', '--show-prefix', '--verify', 'HEAD'];
  const refuse = (): Refusal =>
    new Refusal('bad_input', `${root} is in no git repository that has a commit.`, 'Run `git init`, and commit.');
  const found = await git.line(['rev-parse', '--path-format=absolute', ...asked], { refuse });
  const [top = '', common = '', index = '', prefix = ''] = found.split('\n');
  return { git, top, prefix, common, index };
}

/** The commit that new branches begin from, and what it leaves out of the project's files. */
export interface InitialCommit {
  commit: string;
  omissions: Omission[];
}

/** The project's files as they stand: HEAD, or a commit on top of it that no branch holds yet. */
export function commitAsItStands(
  origin: Origin,
  rules: Pick<CommitPolicy, 'filterIgnored' | 'findSecrets'>,
): Promise<InitialCommit> {
  return inScratchFolder(async (scratch) => {
    const index = join(scratch, 'index');
    // git goes by the index's own time to tell which files may have changed unseen.
    if (existsSync(origin.index)) cpSync(origin.index, index, { preserveTimestamps: true });
    const git = new OwnGit(origin.top, origin.git.env);
    const parent = await git.resolve('HEAD');
    const { commit, omissions } = await commitFiles(git, {
      parent,
      message: 'Add the uncommitted files that the work began from',
      policy: { ...rules, trustedCommits: [parent], isPinAllowed: async () => true },
      directory: origin.prefix,
      index,
    });
    return { commit, omissions };
  });
}

/** Whether an ignored path is one that its tools can make again, so that a worktree needs no copy of it. */
function isDerived(root: string, path: string): boolean {
  return isAtOrUnder(path, 'goals') || isAtOrUnder(path, TOOL_FOLDERS.index) || isCache(root, path);
}

// git reads every worktree's record as it adds or removes one, and fails on a record that is half written.
let queue: Promise<unknown> = Promise.resolve();

function inTurn(work: () => Promise<unknown>): Promise<unknown> {
  queue = queue.then(work, work);
  return queue;
}

/** A git worktree of a project's repository. `folder` holds it, and the little that goes with it. */
export class Worktree {
  readonly top: string;
  /** Where the project lies in it. */
  readonly root: string;

  /** A new one takes the repository's folder name, which some tools read. */
  constructor(
    readonly origin: Origin,
    readonly folder: string,
    name = basename(origin.top),
  ) {
    mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
    this.top = join(realpathSync.native(dirname(folder)), basename(folder), name);
    this.root = resolve(this.top, origin.prefix);
    if (!isInside(origin.top, this.top)) return;
    const next = 'Set GOALSEAL_WORKTREES to a folder outside it.';
    throw new Refusal('bad_input', `The worktree ${this.top} would lie inside the repository.`, next);
  }

  get exists(): boolean {
    return existsSync(this.root) && this.#record() !== undefined;
  }

  get git(): OwnGit {
    return this.gitIn(this.root);
  }

  /** Its own .git file is the agent's to rewrite, so the repository's record of it is used. */
  gitIn(cwd: string): OwnGit {
    const record = this.#record();
    if (record) return new OwnGit(cwd, this.origin.git.env, [`--git-dir=${record}`, `--work-tree=${this.top}`]);
    const next = 'Copy out what you need, and delete that folder.';
    throw new Refusal('unavailable', `The repository no longer lists the worktree ${this.top}.`, next);
  }

  /** Checks out a branch, or else a commit with no branch. Whatever was here must have been retired. */
  async create(branchOrCommit: string): Promise<void> {
    await inTurn(() => this.origin.git.run(['worktree', 'add', '-q', '--no-checkout', this.top, branchOrCommit]));
    mkdirSync(this.root, { recursive: true });
    await this.git.run(['reset', '-q', '--hard', '--no-recurse-submodules']);
  }

  /** Copies what the checks need and no commit holds: installed dependencies, ignored inputs, submodules' files. */
  async lend(): Promise<void> {
    const { git } = this.origin;
    const [ignored, submodules] = await Promise.all([git.ignored(), this.submodules()]);
    const isWanted = (path: string): boolean =>
      !ignored.some((other) => other.startsWith(`${path}/`)) &&
      (isDependencyFolder(git.cwd, path) || !isDerived(git.cwd, path));
    const lentPaths = ignored.filter(isWanted);
    writeFileSync(`${this.top}-ignored`, lentPaths.map((path) => this.origin.prefix + path).join('\0'));
    await mirror(git.cwd, this.root, [...lentPaths, ...submodules], `${this.top}-lent`);
    for (const path of submodules) rmSync(join(this.root, path, '.git'), { recursive: true, force: true });
    prepareWorktreeEnv(git.cwd, this.root);
    writeFileSync(`${this.top}-lent-at`, '');
  }

  /** Copies the project's files that the initial commit left out, since the checks may read them. */
  copyOmittedFiles(omissions: readonly Omission[], { overwrite }: { overwrite: boolean }): void {
    const { top, prefix } = this.origin;
    for (const { path, cause } of omissions) {
      const [source, target] = [join(top, path), join(this.top, path)];
      if (cause === 'repository' || !path.startsWith(prefix) || !existsSync(source)) continue;
      if (!overwrite && existsSync(target)) continue;
      makeRealFolder(this.top, posix.dirname(path));
      rmSync(target, { force: true });
      cpSync(source, target, { verbatimSymlinks: true });
    }
  }

  /** Points its .git file at the repository, which may have been renamed since. */
  repairGitFile(): void {
    const record = this.#record();
    if (record && readText(this.top, '.git') !== null) writeUnder(this.top, '.git', `gitdir: ${record}\n`);
  }

  /** The paths that the project ignored when they were copied here, relative to the top. */
  listLentPaths(): string[] {
    return (
      readText(dirname(this.top), `${basename(this.top)}-ignored`)
        ?.split('\0')
        .filter(Boolean) ?? []
    );
  }

  /** Whether a real directory here is this worktree, as one that was restored from a backup is. */
  get isIntact(): boolean {
    return this.exists && realPathOf(this.root) === this.root && existsSync(join(this.top, '.git'));
  }

  /**
   * Copies all that is here, and is neither in `commit` nor in the project, to a directory that outlasts the worktree.
   * Returns that directory, if anything was copied. A ref must hold `commit`, unless it is ''.
   */
  saveLeftovers(commit: string): Promise<string | undefined> {
    const { top, git } = this.origin;
    return saveLeftovers({ top: this.top, record: this.#record(), project: new OwnGit(top, git.env), commit });
  }

  /** Saves the leftovers, and removes the worktree. */
  async retire(commit: string): Promise<string | undefined> {
    const leftovers = await this.saveLeftovers(commit);
    await this.remove();
    return leftovers;
  }

  /** Points `ref` from `expected` at a screened commit. If that replaces rewritten ones, the reflogs drop them too. */
  async moveRef(ref: string, expected: string, to: Omit<CommitResult, 'omissions'>): Promise<void> {
    const git = this.exists ? this.git : this.origin.git;
    await git.run(['update-ref', ref, to.commit, expected]);
    if (!to.isRewritten) return;
    if (this.exists) await git.succeeds(['update-ref', '-d', 'ORIG_HEAD']);
    for (const name of new Set(this.exists ? [ref, 'HEAD'] : [ref]))
      await git.succeeds(['reflog', 'expire', '--expire=all', name]);
  }

  async submodules(): Promise<string[]> {
    if (!existsSync(join(this.top, '.gitmodules'))) return [];
    const entries = await this.git.records(['ls-files', '-z', '--stage']);
    return entries.flatMap((entry) => (entry.startsWith('160000') ? entry.slice(entry.indexOf('\t') + 1) : []));
  }

  /** Merges commits that HEAD lacks. Returns the files in conflict, which are left for a person to resolve. */
  async merge(ref: string): Promise<string[]> {
    const { git } = this;
    try {
      const options = ['-q', '--ff', '--no-edit', '--no-gpg-sign', '--no-overwrite-ignore', '--no-autostash'];
      await git.authoring(['merge', ...options, '-m', `Merge ${ref}`, ref]);
      return [];
    } catch (error) {
      const conflicts = await this.conflicts();
      if (conflicts.length === 0) throw error;
      return conflicts;
    }
  }

  conflicts(): Promise<string[]> {
    return this.git.records(['diff', '-z', '--name-only', '--diff-filter=U']);
  }

  /** Deletes everything. Use `retire`, unless the leftovers are saved or nobody has worked here yet. */
  async remove(): Promise<void> {
    const record = this.#record();
    if (record) await inTurn(() => rm(record, { recursive: true, force: true }));
    await rm(this.folder, { recursive: true, force: true }).catch(throwUnlessHeld);
  }

  #record(): string | undefined {
    const records = join(this.origin.common, 'worktrees');
    const pointsHere = (record: string): boolean => {
      try {
        return resolve(record, readFileSync(join(record, 'gitdir'), 'utf8').trim()) === join(this.top, '.git');
      } catch {
        return false; // Another's, which is being added or removed.
      }
    };
    return (existsSync(records) ? readdirSync(records) : []).map((name) => join(records, name)).find(pointsHere);
  }
}
