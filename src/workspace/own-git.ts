import { Refusal } from '../goal/refusal.ts';
import { type GitCall, type GitResult, git, joinRaw, type RawPath, splitRaw } from './git.ts';
import { type Change, NEVER_SOURCE } from './object-store.ts';
import { readBlobs } from './repository.ts';

/** Hooks can be files that an agent wrote, and nobody is there to type a passphrase. */
const SETTINGS = ['core.hooksPath=/dev/null', 'core.fsmonitor=false', 'commit.gpgSign=false', 'gc.auto=0'];
const UNSET = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_CONFIG_GLOBAL', 'GIT_CONFIG_NOSYSTEM'];
const EXCLUDES = ['--exclude-standard', ...[...NEVER_SOURCE, '**/goals/STOP'].map((rule) => `--exclude=${rule}`)];
const STAND_IN = ['-c', 'user.name=goalseal', '-c', 'user.email=goalseal@localhost'];

/** git as its user has set it up, with their identity, filters, ignore rules and credentials. It can write refs. */
export class OwnGit {
  /** `place` holds options that pin the repository, where the files in `cwd` are not to be trusted with that. */
  constructor(
    readonly cwd: string,
    readonly env: NodeJS.ProcessEnv,
    private readonly place: string[] = [],
  ) {}

  run(args: readonly string[], call: Partial<GitCall> = {}): Promise<GitResult> {
    const unset = UNSET.map((name) => [name, name.startsWith('GIT_CONFIG') ? this.env[name] : undefined]);
    return git([...this.place, ...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.cwd,
      refuse: (cause: string): Refusal =>
        new Refusal('unavailable', `git failed in ${this.cwd}: ${cause}`, 'Fix that, and run the command again.'),
      ...call,
      env: { ...this.env, ...Object.fromEntries(unset), LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', ...call.env },
    });
  }

  async line(args: readonly string[], call?: Partial<GitCall>): Promise<string> {
    return (await this.run(args, call)).stdout.toString().trim();
  }

  /** The NUL-ended records that a command prints. */
  async records(args: readonly string[]): Promise<string[]> {
    return (await this.run(args)).stdout.toString().split('\0').slice(0, -1);
  }

  async succeeds(args: readonly string[]): Promise<boolean> {
    return (await this.run(args, { accept: () => true })).code === 0;
  }

  /** The commit that `ref` names, or '' if there is none. */
  resolve(ref: string): Promise<string> {
    return this.line(['rev-parse', '-q', '--verify', '--end-of-options', `${ref}^{commit}`], { accept: () => true });
  }

  isAncestor(older: string, newer: string): Promise<boolean> {
    return this.succeeds(['merge-base', '--is-ancestor', older, newer]);
  }

  /** A command that makes a commit. A machine with no git identity gets one that names goalseal. */
  async authoring(args: readonly string[], call?: Partial<GitCall>): Promise<GitResult> {
    const isKnown = await this.succeeds(['var', 'GIT_COMMITTER_IDENT']);
    return this.run([...(isKnown ? [] : STAND_IN), ...args], call);
  }

  /** What is neither tracked nor to be committed. A folder that is ignored as a whole is one path. */
  async ignored(): Promise<string[]> {
    const paths = await this.records(['ls-files', '-z', '--others', '--ignored', '--directory', ...EXCLUDES]);
    return paths.map((path) => path.replace(/\/$/, ''));
  }

  /** What differs from the index under `directory`, or is new and not ignored. */
  listChanged(directory: string, index?: string): Promise<RawPath[]> {
    return this.#listFiles(['--others', '--modified', ...EXCLUDES], [directory || '.'], index);
  }

  /** Those of `paths` that git could add, ignored or not. A file in a submodule or behind a link is not among them. */
  async listUntracked(paths: readonly string[], index?: string): Promise<RawPath[]> {
    return paths.length === 0 ? [] : this.#listFiles(['--others'], paths, index);
  }

  async #listFiles(options: string[], paths: readonly string[], index?: string): Promise<RawPath[]> {
    const args = ['--literal-pathspecs', 'ls-files', '-z', ...options, '--', ...paths];
    return splitRaw((await this.run(args, { env: { GIT_INDEX_FILE: index } })).stdout);
  }

  readBlobs(objects: readonly string[]): Promise<Buffer[]> {
    return readBlobs((args, call) => this.run(args, call), objects);
  }

  /** Sets each path's index entry to `before`, or removes it if that is null. */
  async revertEntries(changes: readonly Pick<Change, 'raw' | 'before'>[], index?: string): Promise<void> {
    if (changes.length === 0) return;
    const env = { GIT_INDEX_FILE: index };
    const removed = changes.flatMap(({ raw, before }) => (before ? [] : raw));
    await this.run(['update-index', '--force-remove', '-z', '--stdin'], { env, input: joinRaw(removed) });
    const records = changes.flatMap(({ raw, before }) => (before ? `${before.mode} ${before.object}\t${raw}` : []));
    await this.run(['update-index', '-z', '--index-info'], { env, input: joinRaw(records) });
  }
}
