import { isUtf8 } from 'node:buffer';
import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { Refusal } from '../../goal/refusal.ts';
import { byteLength } from '../../goal/text.ts';
import { refuseIfGuarded } from '../../ledger/guard.ts';
import { makeRealFolder, writeUnder } from '../../workspace/no-links.ts';
import type { ToolContext } from '../tool.ts';
import { noteChange } from './changes.ts';
import { whileLocked } from './lock.ts';
import { insideTree, isAboutOthers, refuseUnlessWritable, type Scope, shown } from './paths.ts';
import { missing, refuseIfTooLarge, Tree } from './tree.ts';

/** The notes of one scope. Every write goes through here. Paths are `/memories/a/b.md`, or just `a/b.md`. */
export class Memory {
  readonly tree: Tree;

  constructor(context: ToolContext, scope: Scope = 'project') {
    this.tree = new Tree(context, scope);
  }

  /** Null if there is no such note. */
  read(given: string): string | null {
    const path = insideTree(given);
    return this.tree.stat(path) ? this.tree.read(path) : null;
  }

  /** The notes in a folder, such as a namespace, at any depth. */
  list(folder = ''): string[] {
    return this.tree.notesAt(insideTree(folder)).map(shown);
  }

  write(given: string, text: string): void {
    this.update(given, () => text);
  }

  /** Reads and replaces a note as one step, so that no other writer's change is lost. Returns the new text. */
  update(given: string, change: (text: string | null) => string): string {
    const path = this.#destination(given);
    return whileLocked(this.tree, () => {
      if (this.tree.stat(path)?.isDirectory()) {
        throw new Refusal('bad_input', `${shown(path)} is a folder.`, 'Name a file in it.');
      }
      const before = this.read(path);
      const text = change(before);
      if (before?.includes('\ufffd') && !isUtf8(readFileSync(join(this.tree.folder, path)))) {
        const problem = `${shown(path)} is not UTF-8, so an edit would lose some of its characters.`;
        throw new Refusal('bad_input', problem, 'Save it as UTF-8, or delete it.');
      }
      refuseIfTooLarge(path, byteLength(text));
      refuseIfGuarded(text, { what: 'The note', personal: isAboutOthers(path) }, this.tree.context);
      writeUnder(this.tree.folder, path, text);
      noteChange(this.tree, path);
      return text;
    });
  }

  /** Removes a note, or a folder with all that is in it. */
  remove(given: string): void {
    const path = writable(given);
    if (!this.tree.stat(path)) throw missing(path);
    whileLocked(this.tree, () => rmSync(join(this.tree.folder, path), { recursive: true, force: true }));
    noteChange(this.tree, path);
  }

  rename(givenFrom: string, givenTo: string): void {
    const [from, to] = [writable(givenFrom), this.#destination(givenTo)];
    const { tree } = this;
    if (to.startsWith(`${from}/`)) {
      throw new Refusal('bad_input', `${shown(from)} cannot move into itself.`, 'Choose another destination.');
    }
    whileLocked(tree, () => {
      if (!tree.stat(from)) throw missing(from);
      if (tree.stat(to)) {
        throw new Refusal('bad_input', `The destination ${shown(to)} already exists.`, 'Delete it, or choose another.');
      }
      for (const note of isAboutOthers(to) ? tree.notesAt(from) : []) {
        refuseIfGuarded(tree.read(note), { what: shown(note), personal: true }, tree.context);
      }
      makeRealFolder(tree.folder, posix.dirname(to));
      renameSync(join(tree.folder, from), join(tree.folder, to));
    });
    for (const path of [from, to]) noteChange(tree, path);
  }

  #destination(given: string): string {
    refuseIfGuarded(given, { what: 'The name' }, this.tree.context);
    return writable(given);
  }
}

function writable(given: string): string {
  const path = insideTree(given);
  refuseUnlessWritable(path);
  return path;
}
