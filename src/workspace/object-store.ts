import { hash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Refusal } from '../goal/refusal.ts';
import { type GitCall, type GitResult, gitSync, joinRaw, type RawPath, readable, splitRaw } from './git.ts';
import { OWN_FILES } from './goal-folder.ts';
import { writeUnder } from './no-links.ts';
import { Vault } from './vault/vault.ts';

/** Left out even where a project has no .gitignore. */
export const NEVER_SOURCE = [
  'node_modules',
  '.venv/',
  '__pycache__/',
  '.pytest_cache/',
  '.ruff_cache/',
  '.mypy_cache/',
  '.DS_Store',
];

/** Where names ignore case, git must know, or a file that was renamed by case alone would count as two. */
function configFor(root: string): string {
  return `[core]
  repositoryformatversion = 0
  bare = false
  quotepath = false
  compression = 1
  fsync = objects
  longpaths = true
  filemode = ${process.platform !== 'win32'}
  ignorecase = ${[root.toUpperCase(), root.toLowerCase()].every(existsSync)}
[gc]
  auto = 0
`;
}

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

export interface Entry {
  mode: string;
  object: string;
}

/** One path that differs between two snapshots. Null is "no such file". */
export interface Change {
  path: string;
  raw: RawPath;
  before: Entry | null;
  after: Entry | null;
}

export interface FileChange {
  path: string;
  change: 'added' | 'changed' | 'removed';
}

export function summarise({ path, before, after }: Change): FileChange {
  return { path, change: before && after ? 'changed' : after ? 'added' : 'removed' };
}

/** Reads what `git ls-tree -z` prints. */
export function entriesOf(listing: Buffer): Map<RawPath, Entry> {
  return new Map(
    splitRaw(listing).map((record) => {
      const [mode = '', , object = ''] = record.split(/[ \t]/, 3);
      return [record.slice(record.indexOf('\t') + 1), { mode, object }];
    }),
  );
}

/** Reads the raw format of `git diff-tree -z` and `git diff-index -z`, with no renames. */
export function parseRawDiff(output: Buffer): Change[] {
  const records = splitRaw(output);
  const entry = (mode = '', object = ''): Entry | null => (mode === '000000' ? null : { mode, object });
  return Array.from({ length: records.length / 2 }, (_, at) => {
    const [oldMode, newMode, oldObject, newObject] = (records[2 * at] ?? '').slice(1).split(' ');
    const raw = records[2 * at + 1] ?? '';
    return { path: readable(raw), raw, before: entry(oldMode, oldObject), after: entry(newMode, newObject) };
  });
}

/** A folder's name for what is kept about the files at `root`. */
export function keyOfPath(root: string): string {
  return hash('sha256', root).slice(0, 16);
}

/** A private git directory. It holds file contents exactly, whatever the project's attributes and filters say. */
export class ObjectStore {
  readonly vault: Vault;

  constructor(
    readonly folder: string,
    readonly root: string,
  ) {
    this.vault = new Vault(folder, root);
    if (existsSync(join(folder, 'HEAD'))) return;
    for (const name of ['objects', 'refs', 'info']) mkdirSync(join(folder, name), { recursive: true, mode: 0o700 });
    // Two goals may make a project's store at once, and git must never find one of these half written.
    writeUnder(folder, 'config', configFor(root));
    writeUnder(folder, 'info/attributes', '* -text -eol -ident -filter -working-tree-encoding !diff\n');
    writeUnder(folder, 'info/exclude', NEVER_SOURCE.join('\n'));
    writeUnder(folder, 'HEAD', 'ref: refs/heads/none\n');
  }

  /** Options that make a listing of untracked files honour ignore rules and leave out goalseal's own files. */
  static readonly EXCLUDES: string[] = [
    '--exclude-standard',
    // An ignore file that ignored itself would hide a whole new folder.
    '--exclude=!.gitignore',
    ...OWN_FILES.map((pattern) => `--exclude=${pattern}`),
  ];

  git(args: readonly string[], { index, ...call }: Partial<GitCall> & { index?: string } = {}): Promise<GitResult> {
    const env = {
      GIT_DIR: this.folder,
      GIT_WORK_TREE: this.root,
      GIT_INDEX_FILE: index ?? join(this.folder, 'no-index'),
    };
    const refuse = (cause: string): Refusal | undefined => {
      const next = 'Restore it from a backup, or sign the goal again. Your files are as they were left.';
      const gone = existsSync(this.folder)
        ? /object directory (.*) does not exist|alternate object path: (.*?objects) /.exec(cause)?.findLast(Boolean)
        : this.folder;
      if (gone) return new Refusal('damaged', `The state folder ${gone} is gone.`, next);
      const isDisk = /No space left|Read-only file system|quota exceeded/.test(cause);
      const room = `Check that ${this.folder} is writable and its disk has room, and try again.`;
      return isDisk ? new Refusal('unavailable', `A snapshot could not be stored: ${cause}`, room) : undefined;
    };
    return this.vault.runGit(args, { cwd: this.root, refuse, ...call, env: { ...env, ...call.env } });
  }

  async line(args: readonly string[], call?: Partial<GitCall> & { index?: string }): Promise<string> {
    return (await this.git(args, call)).stdout.toString().trim();
  }

  /** Each piece of work has an index of its own, so there is no lock to wait for or to be left behind by a crash. */
  async withIndex<Result>(work: (index: string) => Promise<Result>): Promise<Result> {
    const index = join(this.folder, `index-${randomUUID()}`);
    try {
      return await work(index);
    } finally {
      rmSync(index, { force: true });
    }
  }

  /** The tree that an index holds. The last answer is kept under the checksum that ends the index, to spare a process. */
  async treeOf(index: string): Promise<string> {
    const checksum = (): string => (existsSync(index) ? readFileSync(index).subarray(-20).toString('hex') : '');
    const last = join(this.folder, 'last-tree');
    const [known, tree] = existsSync(last) ? readFileSync(last, 'latin1').split(' ') : [];
    if (tree && known === checksum()) return tree;
    const written = await this.line(['write-tree'], { index });
    writeUnder(this.folder, 'last-tree', `${checksum()} ${written}`);
    return written;
  }

  /** From now on this store also holds the objects of one beside it, which must never lose any. */
  borrowFrom({ folder }: ObjectStore): void {
    mkdirSync(join(this.folder, 'objects', 'info'), { recursive: true });
    // It is flushed because the ledger is about to name snapshots that can be found only through it.
    writeFileSync(join(this.folder, 'objects', 'info', 'alternates'), `../../${basename(folder)}/objects\n`, {
      flag: 'a',
      flush: true,
    });
  }

  async changes(from: string, to: string): Promise<Change[]> {
    if (from === to) return [];
    return parseRawDiff((await this.git(['diff-tree', '-r', '-z', '--no-renames', from, to])).stdout);
  }

  /** The id of each file's content, by path. */
  filesIn(tree: string): Map<string, string> {
    const listing = gitSync(['--git-dir=.', 'ls-tree', '-r', '-z', tree], this.folder);
    return new Map([...entriesOf(listing)].map(([raw, { object }]) => [readable(raw), object]));
  }

  async patch(from: string, to: string, format: 'patch' | 'stat'): Promise<string> {
    return (await this.git(['diff-tree', '-r', '-M', '--no-color', `--${format}`, from, to])).stdout.toString();
  }

  async read(object: string): Promise<Buffer> {
    return (await this.git(['cat-file', 'blob', object])).stdout;
  }

  /** A file of a snapshot, or null if it has none by that path. */
  async textAt(tree: string, path: string): Promise<string | null> {
    const { code, stdout } = await this.git(['cat-file', 'blob', `${tree}:${path}`], { accept: () => true });
    if (code === 0) return new TextDecoder().decode(stdout);
    const records = this.vault.listRecords();
    const id = records.size > 0 ? await this.line(['rev-parse', `${tree}:${path}`], { accept: () => true }) : '';
    return records.has(id) ? new TextDecoder().decode(await this.read(id)) : null;
  }

  /** Stores some files of any folder as a tree. */
  async capture(folder: string, paths: readonly string[]): Promise<string> {
    if (paths.length === 0) return EMPTY_TREE;
    return this.withIndex(async (index) => {
      const call = { index, cwd: folder, env: { GIT_WORK_TREE: folder }, input: `${paths.join('\0')}\0` };
      await this.git(['update-index', '--add', '--remove', '-z', '--stdin'], call);
      return this.line(['write-tree'], { index });
    });
  }

  write(content: Buffer | string): Promise<string> {
    return this.line(['hash-object', '-w', '--stdin'], { input: content });
  }

  /** The snapshot `tree` with some paths set or removed. */
  async edit(tree: string, edits: readonly Pick<Change, 'raw' | 'after'>[]): Promise<string> {
    if (edits.length === 0) return tree;
    return this.withIndex(async (index) => {
      await this.git(['read-tree', tree], { index });
      await this.setEntries(index, edits);
      return this.line(['write-tree'], { index });
    });
  }

  async setEntries(index: string, edits: readonly Pick<Change, 'raw' | 'after'>[]): Promise<void> {
    if (edits.length === 0) return;
    const records = edits.map(({ raw, after }) => `${after?.mode ?? 0} ${after?.object ?? '0'.repeat(40)}\t${raw}`);
    await this.git(['update-index', '-z', '--index-info'], { index, input: joinRaw(records) });
  }
}
