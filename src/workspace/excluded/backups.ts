import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import type { Cipher } from '../vault/cipher.ts';
import type { FileVersion } from './journal.ts';

const MIB = 1024 * 1024;
/** Up to these totals a file is copied, which also preserves it when it is overwritten in place. */
const MAX_COPY_COUNT = 2000;
const MAX_COPIED_BYTES = 128 * MIB;
/** Where no hard link is possible, a copy is the only backup. */
const MAX_FALLBACK_BYTES = 1024 * MIB;
const MAX_ENCRYPTED_FILE_BYTES = 32 * MIB;
const ENCRYPTED_SUFFIX = '.enc';

export type Backup = NonNullable<FileVersion['backup']>;

/** A directory with the contents of excluded files: reflinks or copies where that is cheap, else hard links. */
export class Backups {
  #copyCount = 0;
  #copiedBytes = 0;
  #canReflink = true;

  constructor(
    private readonly directory: string,
    private readonly cipher: Cipher,
    private readonly allowsHardLinks: boolean,
  ) {}

  /** Deletes every backup but those of `versions`. */
  retainOnly(versions: readonly FileVersion[]): void {
    const names = new Set(versions.map(({ backup }) => backup?.name));
    for (const name of fs.existsSync(this.directory) ? fs.readdirSync(this.directory) : []) {
      if (!names.has(name.replace(ENCRYPTED_SUFFIX, ''))) fs.rmSync(join(this.directory, name), { force: true });
    }
  }

  /** Counts the existing backups of `versions` against the limits on copies. */
  countCopies(versions: readonly FileVersion[]): void {
    const copies = versions.filter(({ backup }) => backup && !backup.isHardLink);
    this.#copyCount = copies.length;
    this.#copiedBytes = copies.reduce((total, { size }) => total + size, 0);
  }

  /** Null if `source` is unreadable, or too large for a disk that it cannot be linked to. */
  create(source: Buffer, size: number, needsCopy: boolean): Backup | null {
    fs.mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    const name = randomUUID();
    const path = join(this.directory, name);
    const tryReflink = (): boolean => {
      this.#canReflink &&= succeeds(() => fs.copyFileSync(source, path, fs.constants.COPYFILE_FICLONE_FORCE));
      return this.#canReflink;
    };
    const tryCopy = (maxBytes: number): boolean => {
      if (this.#copiedBytes + size > Math.max(maxBytes, size <= MIB ? MAX_FALLBACK_BYTES : 0)) return false;
      if (!this.#hasSpaceFor(size) || !succeeds(() => fs.copyFileSync(source, path))) return false;
      this.#copyCount++;
      this.#copiedBytes += size;
      return true;
    };
    if (tryReflink() || (needsCopy && this.#copyCount < MAX_COPY_COUNT && tryCopy(MAX_COPIED_BYTES)))
      return { name, isHardLink: false };
    // In a worktree the files are copies already, and a second copy of a large one is not worth its time.
    if (!this.allowsHardLinks) return tryCopy(MAX_COPIED_BYTES) ? { name, isHardLink: false } : null;
    if (succeeds(() => fs.linkSync(source, path))) return { name, isHardLink: true };
    return tryCopy(MAX_FALLBACK_BYTES) ? { name, isHardLink: false } : null;
  }

  /** A hard link is lost together with a file that is overwritten in place. */
  canRestore({ backup, linkTarget, size, mtimeMs }: FileVersion): boolean {
    if (!backup) return linkTarget !== undefined;
    const path = join(this.directory, backup.name);
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats) return fs.existsSync(path + ENCRYPTED_SUFFIX);
    return stats.size === size && (!backup.isHardLink || stats.mtimeMs === mtimeMs);
  }

  /** Whether the file at `path`, which has the size of `version`, also has its content. */
  hasSameContent(version: FileVersion, path: Buffer): boolean {
    if (!version.backup || !this.canRestore(version)) return false;
    const backupPath = join(this.directory, version.backup.name);
    try {
      if (fs.existsSync(backupPath)) return areFilesEqual(backupPath, path);
      return this.cipher.readFile(backupPath + ENCRYPTED_SUFFIX).equals(fs.readFileSync(path));
    } catch {
      return false;
    }
  }

  /** Creates `target` with the content of `version`. */
  extract({ backup, linkTarget = '' }: FileVersion, target: string): void {
    const path = join(this.directory, backup?.name ?? '');
    if (!backup) fs.symlinkSync(Buffer.from(linkTarget, 'latin1'), target);
    else if (!fs.existsSync(path)) fs.writeFileSync(target, this.cipher.readFile(path + ENCRYPTED_SUFFIX));
    else if (!backup.isHardLink || !succeeds(() => fs.linkSync(path, target)))
      fs.copyFileSync(path, target, fs.constants.COPYFILE_FICLONE);
  }

  encrypt(version: FileVersion): void {
    const path = join(this.directory, version.backup?.name ?? '');
    if (!version.backup || !fs.existsSync(path)) return;
    if (this.canRestore(version)) {
      if (version.size > MAX_ENCRYPTED_FILE_BYTES) return;
      this.cipher.writeFile(path + ENCRYPTED_SUFFIX, fs.readFileSync(path));
    }
    fs.rmSync(path, { force: true });
  }

  /** A backup must never be what fills the disk. */
  #hasSpaceFor(size: number): boolean {
    if (size <= MIB) return true;
    const { bavail, bsize } = fs.statfsSync(this.directory);
    return bavail * bsize > 10 * size;
  }
}

function succeeds(operation: () => void): boolean {
  try {
    operation();
    return true;
  } catch {
    return false;
  }
}

function areFilesEqual(firstPath: fs.PathLike, secondPath: fs.PathLike): boolean {
  const chunkBytes = Math.min(MIB, fs.statSync(firstPath).size + 1);
  const descriptors: number[] = [];
  try {
    for (const path of [firstPath, secondPath]) descriptors.push(fs.openSync(path, 'r'));
    for (;;) {
      const [first, second] = descriptors.map((descriptor) => {
        const chunk = Buffer.allocUnsafe(chunkBytes);
        return chunk.subarray(0, fs.readSync(descriptor, chunk));
      }) as [Buffer, Buffer];
      if (!first.equals(second)) return false;
      if (first.length === 0) return true;
    }
  } finally {
    for (const descriptor of descriptors) fs.closeSync(descriptor);
  }
}
