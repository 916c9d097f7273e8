import { Refusal } from '../goal/refusal.ts';
import { oneLine } from '../goal/text.ts';
import { type GitResult, git, type RawPath } from './git.ts';
import { type Entry, entriesOf, type ObjectStore } from './object-store.ts';

const MOST_VERSIONS = 100;

/** Reads the project's own git history. Paths are from the project's folder, which need not be the repository's top. */
export class Repository {
  constructor(private readonly root: string) {}

  /** The commit at which the checked-out branch left `ref`. */
  async mergeBase(ref: string): Promise<string> {
    const [commit] = await this.#lines(['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`]);
    const [base] = commit ? await this.#lines(['merge-base', commit, 'HEAD']) : [];
    if (base) return base;
    const [isShallow] = await this.#lines(['rev-parse', '--is-shallow-repository']);
    const name = oneLine(ref, 80);
    if (!isShallow) {
      const next = 'Run it in a clone that you own, or without --base.';
      throw new Refusal('bad_input', `${this.root} is in no git repository that can be read.`, next);
    }
    throw new Refusal(
      'not_found',
      commit ? `${name} and HEAD have no commit in common here.` : `This repository has no commit named ${name}.`,
      isShallow === 'true'
        ? 'This clone is shallow. Fetch the whole history of both branches; in GitHub Actions, set `fetch-depth: 0`.'
        : 'Name the branch that the work will be merged into, such as origin/main.',
    );
  }

  /** The latest commits in `range` that changed a file, newest first. None if there is no repository. */
  commitsOf(path: string, range = 'HEAD', most = MOST_VERSIONS): Promise<string[]> {
    return this.#lines(['--literal-pathspecs', 'rev-list', `-${most}`, range, '--', path]);
  }

  async entriesAt(commit: string): Promise<Map<RawPath, Entry>> {
    return entriesOf((await git(['ls-tree', '-r', '-z', commit], { cwd: this.root })).stdout);
  }

  async fileAt(commit: string, path: string): Promise<Buffer | null> {
    const { code, stdout } = await git(['cat-file', 'blob', `${commit}:./${path}`], { cwd: this.root, accept: always });
    return code === 0 ? stdout : null;
  }

  contentsOf(objects: readonly string[]): Promise<Buffer[]> {
    return readBlobs((args, call) => git(args, { ...call, cwd: this.root }), objects);
  }

  async #lines(args: readonly string[]): Promise<string[]> {
    const { code, stdout } = await git(args, { cwd: this.root, accept: always });
    return code === 0 ? stdout.toString().split('\n').filter(Boolean) : [];
  }
}

/** The contents of `objects`, from one git process. */
export async function readBlobs(
  runGit: (args: string[], call: { input: string }) => Promise<GitResult>,
  objects: readonly string[],
): Promise<Buffer[]> {
  if (objects.length === 0) return [];
  const { stdout } = await runGit(['cat-file', '--batch=%(objectsize)'], { input: objects.join('\n') });
  let end = -1;
  return objects.map((object) => {
    const start = stdout.indexOf('\n', end + 1) + 1;
    end = start + Number(stdout.toString('latin1', end + 1, start));
    if (!Number.isNaN(end)) return stdout.subarray(start, end);
    throw new Refusal('not_found', `This clone lacks the object ${object}.`, 'Clone it without --filter.');
  });
}

/** The same for a snapshot store, with the blobs in its vault. */
export function readStoredBlobs(store: ObjectStore, objects: readonly string[]): Promise<Buffer[]> {
  return readBlobs((args, call) => store.git(args, call), objects);
}

function always(): boolean {
  return true;
}
