import { lstatSync, opendirSync, readFileSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { TOOL_FOLDERS } from '../../workspace/goal-folder.ts';
import { hasRealFolder } from '../../workspace/no-links.ts';
import type { ToolContext } from '../tool.ts';
import { isNoteName, type Scope, shown } from './paths.ts';

const MAX_NOTE_BYTES = 1024 * 1024;
const decoder = new TextDecoder();

export interface Item {
  path: string;
  stats: Stats;
}

/** Reads the notes of one scope, by paths that `insideTree` has passed. It follows no link and creates nothing. */
export class Tree {
  /** The trusted folder that the tree lies under, and the way from there. */
  readonly base: string;
  readonly top: string;
  readonly folder: string;

  constructor(
    readonly context: ToolContext,
    readonly scope: Scope,
  ) {
    [this.base, this.top] = scope === 'project' ? [context.root, TOOL_FOLDERS.memory] : [context.home, 'memory'];
    this.folder = join(this.base, this.top);
  }

  /** Undefined if nothing is there. */
  stat(path: string): Stats | undefined {
    if (!hasRealFolder(this.base, posix.dirname(posix.join(this.top, path)))) return undefined;
    const stats = lstatSync(join(this.folder, path), { throwIfNoEntry: false });
    if (!stats || stats.isDirectory() || (stats.isFile() && path !== '')) return stats;
    throw new Refusal(
      'bad_input',
      `${join(this.folder, path)} is a link or the like, and memory follows none.`,
      'Move it away.',
    );
  }

  read(path: string): string {
    const stats = this.stat(path);
    if (!stats?.isFile()) throw missing(path);
    refuseIfTooLarge(path, stats.size);
    return textAt(join(this.folder, path));
  }

  /** For a listed note. It is empty if the note is too large, or has gone since. */
  textOf({ path, stats }: Item): string {
    try {
      return stats.size <= MAX_NOTE_BYTES ? textAt(`${this.folder}/${path}`) : '';
    } catch {
      return '';
    }
  }

  /** What is directly in a folder, found one by one, so that a caller can stop early. */
  *itemsIn(path: string): Generator<Item> {
    if (!this.stat(path)?.isDirectory()) return;
    const folder = opendirSync(join(this.folder, path), { bufferSize: 256 });
    try {
      for (let entry = folder.readSync(); entry; entry = folder.readSync()) {
        if (!isNoteName(entry.name)) continue;
        const inner = path ? `${path}/${entry.name}` : entry.name;
        const stats = lstatSync(`${this.folder}/${inner}`, { throwIfNoEntry: false });
        if (stats?.isFile() || stats?.isDirectory()) yield { path: inner, stats };
      }
    } finally {
      folder.closeSync();
    }
  }

  /** Everything under a folder, the shallowest first. */
  *walk(path: string, depth = Number.POSITIVE_INFINITY): Generator<Item> {
    for (let level = 0, folders = [path]; level < depth && folders.length > 0; level++) {
      for (const folder of folders.splice(0)) {
        for (const item of this.itemsIn(folder)) {
          yield item;
          if (item.stats.isDirectory()) folders.push(item.path);
        }
      }
    }
  }

  /** What is at `path` and all that is under it. Where a link is in the way, that is nothing. */
  *everythingAt(path: string): Generator<Item> {
    let stats: Stats | undefined;
    try {
      stats = this.stat(path);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    if (!stats) return;
    yield { path, stats };
    yield* this.walk(path);
  }

  /** The paths of the notes at or under `path`. */
  notesAt(path: string): string[] {
    const items = this.stat(path) ? [...this.everythingAt(path)] : [];
    return items.flatMap((item) => (item.stats.isFile() ? item.path : [])).sort();
  }
}

/** A note as it reads, however an editor saved it. */
export function textAt(file: string): string {
  return decoder.decode(readFileSync(file)).replaceAll('\r\n', '\n');
}

export function firstOf<Value>(values: Iterable<Value>, most: number): Value[] {
  const taken: Value[] = [];
  for (const value of values) if (taken.push(value) === most) break;
  return taken;
}

export function missing(path: string): Refusal {
  return new Refusal(
    'not_found',
    `The path ${shown(path)} does not exist.`,
    'View /memories to see what does, in each scope.',
  );
}

export function refuseIfTooLarge(path: string, bytes: number): void {
  if (bytes <= MAX_NOTE_BYTES) return;
  throw new Refusal('bad_input', `${shown(path)} is past the limit of 1 MiB for a note.`, 'Split it into several.');
}
