import { constants, type ReadStream } from 'node:fs';
import { lstat, open, readdir, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { isInside, projectPath } from '../workspace/paths.ts';
import type { Visit } from './observer.ts';

export interface PlacedFile {
  path: string;
  /** Relative to the project, if it is inside. */
  where: string;
  size: number;
  modified: number;
}

export interface Selection {
  /** Both are given a path relative to the place, with forward slashes. */
  enters(folder: string): boolean;
  takes(file: string): boolean;
}

function orMissing(error: NodeJS.ErrnoException): null {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return null;
  throw error;
}

/** A file or folder that a person named. Links can be planted after signing, so none is followed out of it. */
export class Place {
  private constructor(
    private readonly visit: Visit,
    private readonly root: string,
    readonly path: string,
    readonly isFolder: boolean,
  ) {}

  /** Null if nothing is there. */
  static async find(visit: Visit, name: string): Promise<Place | null> {
    const root = await realpath(visit.root);
    const named = resolve(
      root,
      name.replace(/^~(?=$|[/\\])/, () => visit.env.HOME ?? homedir()),
    );
    const path = await realpath(named).catch(orMissing);
    if (path === null) return null;
    // Outside the project, links on the way are the system's own, such as /var on macOS.
    const steps = [named];
    for (let step = dirname(named); step !== root && isInside(root, step); step = dirname(step)) steps.push(step);
    for (const step of steps) {
      if (!(await lstat(step)).isSymbolicLink()) continue;
      throw new Error(`${basename(step)} is a link, which is not followed; name the place that it leads to`);
    }
    return new Place(visit, root, path, (await stat(path)).isDirectory());
  }

  static async require(visit: Visit, name: string): Promise<Place> {
    const place = await Place.find(visit, name);
    if (place) return place;
    throw new Error(`${name} does not exist`);
  }

  whereIs(path: string): string {
    return isInside(this.root, path) ? projectPath(this.root, path) : path.replaceAll(sep, '/');
  }

  /** Newest first. `isWhole` is false if some could not be listed, and a gap then says why. */
  async files(selection: Selection): Promise<{ files: PlacedFile[]; isWhole: boolean }> {
    const files: PlacedFile[] = [];
    let isWhole = true;
    const look = async (name: string, isFolder: boolean): Promise<void> => {
      const path = join(this.path, name);
      try {
        if (!isFolder) return void files.push(...(await this.#file(path)));
        for (const entry of await readdir(path, { withFileTypes: true })) {
          this.visit.signal.throwIfAborted();
          const inner = name ? `${name}/${entry.name}` : entry.name;
          const isWanted = entry.isDirectory() ? selection.enters(inner) : selection.takes(inner);
          if (isWanted) await look(inner, entry.isDirectory());
        }
      } catch (error) {
        this.visit.signal.throwIfAborted();
        const { code, message } = error as NodeJS.ErrnoException;
        if (code === 'ENOENT') return;
        isWhole = false;
        this.visit.findings.gap(`${this.whereIs(path)} cannot be read: ${message}`);
      }
    };
    await look('', this.isFolder);
    return { files: files.sort((a, b) => b.modified - a.modified || (a.where < b.where ? -1 : 1)), isWhole };
  }

  /** The place itself, where one file is expected. */
  async onlyFile(): Promise<PlacedFile> {
    const [file] = await this.#file(this.path);
    if (file) return file;
    throw new Error(`${this.whereIs(this.path)} is not a file`);
  }

  /** The bytes from `start` up to the size that the file had when it was listed. */
  async stream({ path, size }: PlacedFile, start = 0): Promise<ReadStream> {
    const handle = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return handle.createReadStream({ start, end: Math.max(start, size - 1), signal: this.visit.signal });
  }

  async #file(named: string): Promise<PlacedFile[]> {
    const [path, where] = [await realpath(named), this.whereIs(named)];
    if (!isInside(this.path, path)) {
      this.visit.findings.gap(`${where} was skipped: it is a link that leads out of the named place`);
      return [];
    }
    const stats = await stat(path);
    return stats.isFile() ? [{ path, where, size: stats.size, modified: Math.floor(stats.mtimeMs) }] : [];
  }
}
