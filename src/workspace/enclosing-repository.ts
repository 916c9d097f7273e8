import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readable } from './git.ts';
import { isAtOrUnder } from './lent/places.ts';
import { EMPTY_TREE } from './object-store.ts';
import { OwnGit } from './own-git.ts';
import { projectPath } from './paths.ts';

const ROOT_MANIFESTS = ['package.json', 'pnpm-workspace.yaml', 'pyproject.toml', 'Cargo.toml', 'go.work'];
const MAX_PATHS_IN_PATCH = 200;
const DIFF = ['--no-optional-locks', '--literal-pathspecs', 'diff', '--no-ext-diff', '--no-textconv', '--no-renames'];

/** The git repository above a project that is one of its subdirectories. Its paths are from `top`. */
export class EnclosingRepository {
  readonly top: string;
  readonly #git: OwnGit;

  /** Null for a project at the top of its repository, and for one that the repository above has nothing to do with. */
  static async find(root: string, env: NodeJS.ProcessEnv): Promise<EnclosingRepository | null> {
    let top = root;
    while (!existsSync(join(top, '.git')) && dirname(top) !== top) top = dirname(top);
    if (top === root || !existsSync(join(top, '.git'))) return null;
    const { code, stdout } = await new OwnGit(root, env).run(['ls-files', '-z'], { accept: () => true });
    const isMember = stdout.length > 0 || ROOT_MANIFESTS.some((name) => existsSync(join(top, name)));
    return code === 0 && isMember ? new EnclosingRepository(root, projectPath(top, root), env) : null;
  }

  /** `prefix` is the project's path in the repository, such as `packages/app`. */
  constructor(
    root: string,
    readonly prefix: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.top = join(root, prefix.replace(/[^/]+/g, '..'));
    this.#git = new OwnGit(this.top, env);
  }

  /** A path of the repository as it is written from the project, such as `../core/index.js`. */
  toProjectPath(path: string): string {
    return projectPath(join(this.top, this.prefix), join(this.top, path));
  }

  async getHead(): Promise<string> {
    return (await this.#git.resolve('HEAD')) || EMPTY_TREE;
  }

  /** The files outside the project that are tracked, or new and not ignored. */
  async listFiles(): Promise<string[]> {
    return this.#keepOutside(await Promise.all([this.#git.records(['ls-files', '-z']), this.#listUncommitted()]));
  }

  /** The files outside the project that may differ from `commit`. */
  async listChanges(commit: string): Promise<string[]> {
    const [{ stdout }, uncommitted] = await Promise.all([
      this.#git.run([...DIFF, '--name-only', '-z', commit], { accept: () => true }),
      this.#listUncommitted(),
    ]);
    return this.#keepOutside([stdout.toString().split('\0').slice(0, -1), uncommitted]);
  }

  /** `paths` as written from the project, and how they differ from `commit`. An untracked file is only named. */
  async describeChanges(
    commit: string,
    paths: readonly string[],
    format: 'patch' | 'stat' = 'patch',
  ): Promise<{ paths: string[]; patch: string }> {
    if (paths.length === 0) return { paths: [], patch: '' };
    const up = `${this.prefix.replace(/[^/]+/g, '..')}/`;
    const options = ['--no-color', `--${format}`, `--src-prefix=a/${up}`, `--dst-prefix=b/${up}`];
    const args = [...DIFF, ...options, commit, '--', ...paths.slice(0, MAX_PATHS_IN_PATCH)];
    const patch = (await this.#git.run(args, { accept: () => true })).stdout.toString();
    const unlisted = format === 'patch' ? paths.filter((path) => !patch.includes(`b/${up}${path}`)) : [];
    return {
      paths: paths.map((path) => this.toProjectPath(path)),
      patch: patch + unlisted.map((path) => `Changed, with no diff from git: ${this.toProjectPath(path)}\n`).join(''),
    };
  }

  isIgnored(path: string): Promise<boolean> {
    return this.#git.succeeds(['check-ignore', '-q', '--', path]);
  }

  async #listUncommitted(): Promise<string[]> {
    return (await this.#git.listChanged('.')).map(readable);
  }

  #keepOutside(lists: string[][]): string[] {
    return [...new Set(lists.flat())].filter((path) => !isAtOrUnder(path, this.prefix) && !/(^|\/)goals\//.test(path));
  }
}
