import { hash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { type GitCall, type GitResult, git } from '../git.ts';
import { writeUnder } from '../no-links.ts';
import { inScratchFolder } from '../scratch-folder.ts';
import { Cipher } from './cipher.ts';
import { getLoosePath } from './local-objects.ts';

const REFERENCE_SUFFIX = '.path';
/** The commands and options for which git needs the contents of blobs. */
const BLOB_READING_ARGUMENT = /^(?:cat-file|checkout-index|grep|gc|-u|-p|--patch|--(?:num)?stat)$/;

/**
 * The blobs that have been taken out of a snapshot store because they may hold secrets. Each is either encrypted, or
 * only a reference to the project file that has the same content. Trees still name them, so no snapshot id changes.
 */
export class Vault {
  readonly #directory: string;
  readonly #cipher: Cipher;

  constructor(
    private readonly storeDirectory: string,
    private readonly root: string,
  ) {
    this.#directory = join(storeDirectory, 'vault');
    this.#cipher = new Cipher(dirname(dirname(storeDirectory)));
  }

  /** The file for each blob id, with those of the store that this one borrows from. */
  listRecords(): Map<string, string> {
    const alternates = join(this.storeDirectory, 'objects', 'info', 'alternates');
    const lenders = existsSync(alternates) ? readFileSync(alternates, 'utf8').trimEnd().split('\n') : [];
    const directories = lenders.map((line) => join(this.storeDirectory, '..', basename(dirname(line)), 'vault'));
    const paths = [...directories, this.#directory].flatMap((directory) =>
      existsSync(directory) ? readdirSync(directory).map((name) => join(directory, name)) : [],
    );
    const records = paths.filter((path) => !basename(path).startsWith('.'));
    // Later entries win, and stored content is better than a reference.
    records.sort((a, b) => Number(b.endsWith(REFERENCE_SUFFIX)) - Number(a.endsWith(REFERENCE_SUFFIX)));
    return new Map(records.map((path) => [basename(path, REFERENCE_SUFFIX), path]));
  }

  /** A reference gives the project file as it now is, since the content that it replaced is stored nowhere. */
  #read(record: string): Buffer {
    if (!record.endsWith(REFERENCE_SUFFIX)) return this.#cipher.readFile(record);
    return readProjectFile(this.root, readFileSync(record, 'utf8')) ?? Buffer.alloc(0);
  }

  addEncrypted(id: string, content: Buffer): void {
    const path = join(this.#directory, id);
    if (!existsSync(path)) this.#cipher.writeFile(path, content);
  }

  /** Does nothing, and returns false, unless `path` under `root` has the content of the blob `id`. */
  addReference(id: string, root: string, path: string): boolean {
    const content = readProjectFile(root, path);
    if (!content || hash('sha1', encodeBlob(content)) !== id) return false;
    writeUnder(this.storeDirectory, `vault/${id}${REFERENCE_SUFFIX}`, path);
    rmSync(join(this.#directory, id), { force: true });
    return true;
  }

  /** Runs git as if the store still had these blobs. Those that it may read are in a temporary directory meanwhile. */
  async runGit(args: readonly string[], call: GitCall): Promise<GitResult> {
    const readsBlobs = args.some((arg) => BLOB_READING_ARGUMENT.test(arg));
    const records = readsBlobs || args[0] === 'write-tree' ? [...this.listRecords()] : [];
    if (records.length === 0) return git(args, call);
    if (!readsBlobs) return git([...args, '--missing-ok'], call);
    const requested = args[0] === 'cat-file' ? new Set(`${args} ${call.input}`.match(/\w+/g)) : null;
    return inScratchFolder((directory) => {
      for (const [id, record] of records.filter(([each]) => requested?.has(each) ?? true)) {
        const path = getLoosePath(directory, id);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, deflateSync(encodeBlob(this.#read(record)), { level: 0 }));
      }
      // In quotes, git takes a path with a colon in it for one path.
      return git(args, { ...call, env: { ...call.env, GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(directory) } });
    });
  }
}

function readProjectFile(root: string, path: string): Buffer | null {
  const file = join(root, path);
  return existsSync(file) && lstatSync(file).isFile() ? readFileSync(file) : null;
}

function encodeBlob(content: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`blob ${content.length}\0`), content]);
}
