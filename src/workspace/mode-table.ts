import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyExecutableBit, findNonDirectoryParent, listParents, PERMISSION_BITS, statPath } from './file-modes.ts';
import { onDisk, type RawPath, splitRaw } from './git.ts';
import { writeUnder } from './no-links.ts';
import type { ObjectStore } from './object-store.ts';

const FILE_NAME = 'modes.json';

/** `agentMode` is the mode that the last turn left. A path with any other mode has been changed by the user since. */
type ModeRecord = [userMode: number, agentMode: number | null];

interface StoredTable {
  umask: number;
  /** Whether every path of a snapshot has been read once. */
  isComplete: boolean;
  /** Each directory, with a slash after it, and each file whose mode is not the default of `umask`. */
  records: [RawPath, ModeRecord][];
}

export interface ModeChange {
  raw: RawPath;
  mode: number;
}

/** The permissions that the user gave the project's files and directories. A snapshot holds only the executable bit. */
export class ModeTable {
  readonly #records: Map<RawPath, ModeRecord>;
  readonly #umask: number;
  readonly #storedText: string;
  #isComplete: boolean;

  constructor(private readonly store: ObjectStore) {
    const path = join(store.folder, FILE_NAME);
    this.#storedText = existsSync(path) ? readFileSync(path, 'utf8') : '';
    const stored: Partial<StoredTable> = this.#storedText ? JSON.parse(this.#storedText) : {};
    this.#records = new Map(stored.records);
    this.#umask = stored.umask ?? process.umask();
    this.#isComplete = stored.isComplete ?? false;
  }

  /** Call it before an agent works on `snapshot`. Only the first call reads every path. */
  async recordBeforeTurn(snapshot: string): Promise<void> {
    const listing = this.#isComplete ? null : await this.store.git(['ls-tree', '-r', '-z', '--name-only', snapshot]);
    this.#isComplete = true;
    this.recordUserModes(listing ? splitRaw(listing.stdout) : [...this.#records.keys()]);
  }

  recordAfterTurn(): void {
    for (const [key, [userMode, agentMode]] of this.#records)
      this.#records.set(key, [userMode, this.#readMode(key) ?? agentMode]);
    this.#save();
  }

  /** Takes the modes of `paths` and their directories for the user's, unless a turn left them so. */
  recordUserModes(paths: readonly RawPath[]): void {
    for (const key of withDirectories(paths)) {
      const mode = this.#readMode(key);
      if (mode === undefined || mode === this.#records.get(key)?.[1]) continue;
      if (this.#needsRecord(key, mode)) this.#records.set(key, [mode, mode]);
      else this.#records.delete(key);
    }
    this.#save();
  }

  /** For the files that a snapshot has read. Who set a new mode is not known yet, so it counts only where it is narrower. */
  recordNewModes(paths: readonly RawPath[]): void {
    if (!this.#isComplete) return;
    for (const key of withDirectories(paths)) {
      const mode = this.#records.has(key) ? undefined : this.#readMode(key);
      if (mode !== undefined && this.#needsRecord(key, mode))
        this.#records.set(key, [(mode | 0o600) & ~this.#umask, null]);
    }
    this.#save();
  }

  /** The mode to write the file `raw` with. */
  getFileMode(raw: RawPath, isExecutable: boolean): number {
    return this.#records.get(raw)?.[0] ?? this.#getDefaultMode(isExecutable);
  }

  getDirectoryMode(raw: RawPath): number {
    return this.#records.get(`${raw}/`)?.[0] ?? this.#getDefaultMode(true);
  }

  /** The changes that take back the agent's `chmod` of paths that still exist. The executable bit is a snapshot's matter. */
  listModeChanges(): ModeChange[] {
    return [...this.#records].flatMap(([key, [userMode, agentMode]]) => {
      if (agentMode === null || userMode === agentMode || this.#readMode(key) !== agentMode) return [];
      const isDirectory = key.endsWith('/');
      const raw = isDirectory ? key.slice(0, -1) : key;
      const mode = isDirectory ? userMode : applyExecutableBit(userMode, (agentMode & 0o100) !== 0);
      return mode === agentMode ? [] : { raw, mode };
    });
  }

  #getDefaultMode(isExecutable: boolean): number {
    return (isExecutable ? 0o777 : 0o666) & ~this.#umask;
  }

  #needsRecord(key: RawPath, mode: number): boolean {
    return key.endsWith('/') || mode !== this.#getDefaultMode((mode & 0o100) !== 0);
  }

  #readMode(key: RawPath): number | undefined {
    if (process.platform === 'win32') return undefined;
    const isDirectory = key.endsWith('/');
    const stats = statPath(this.store.root, isDirectory ? key.slice(0, -1) : key);
    // A directory's setgid and sticky bits are part of its access rules.
    if (isDirectory) return stats?.isDirectory() ? stats.mode & 0o7777 : undefined;
    return stats?.isFile() ? stats.mode & PERMISSION_BITS : undefined;
  }

  #save(): void {
    const table: StoredTable = { umask: this.#umask, isComplete: this.#isComplete, records: [...this.#records] };
    const text = JSON.stringify(table);
    if (text !== this.#storedText) writeUnder(this.store.folder, FILE_NAME, text);
  }
}

export function applyModeChanges(root: string, changes: readonly ModeChange[]): void {
  for (const { raw, mode } of changes) {
    // `chmod` follows a symbolic link, which may have taken the path since `changes` were listed.
    const stats = findNonDirectoryParent(root, raw) ? undefined : statPath(root, raw);
    if (stats && !stats.isSymbolicLink()) chmodSync(onDisk(root, raw), mode);
  }
}

function withDirectories(paths: readonly RawPath[]): Set<RawPath> {
  return new Set(paths.flatMap((raw) => [raw, ...listParents(raw).map((parent) => `${parent}/`)]));
}
