import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Draft } from './draft.ts';
import { missingContainers, withoutEmpty } from './json.ts';
import type { Piece, PieceOf } from './piece.ts';

const BLANK = /^[\s{}]*$/;

/** What an earlier merge left. `made` lists the files, folders and JSON containers that did not exist before it. */
export interface Installed {
  pieces: Piece[];
  made: { path: string; at?: string[] }[];
  /** The text of each file that was there with nothing in it, by its path. */
  blanks?: Record<string, string>;
}

export interface Change {
  /** `keep`: the user has something else there, or has edited ours. */
  does: 'add' | 'remove' | 'keep';
  piece: Piece;
}

/** Brings files from what was installed to what is wanted. Nothing is written before `save`. */
export class Merge {
  readonly changes: Change[] = [];
  readonly #drafts = new Map<string, Draft>();
  readonly #made: Installed['made'];
  readonly #blanks: Record<string, string>;

  constructor(
    before: Installed,
    private readonly wanted: Piece[],
  ) {
    this.#made = [...before.made];
    this.#blanks = { ...before.blanks };
    for (const piece of before.pieces.toReversed()) {
      if (!wanted.some((other) => isDeepStrictEqual(other, piece))) this.#remove(piece);
    }
    for (const piece of wanted) this.#add(piece);
    for (const { path, at } of this.#made.toReversed()) {
      const draft = this.#drafts.get(path);
      if (at && draft) draft.text = withoutEmpty(draft.text, at);
    }
  }

  get installed(): Installed {
    return { pieces: this.wanted, made: this.#made, blanks: this.#blanks };
  }

  save(): void {
    const emptied = this.changes.flatMap(({ does, piece }) =>
      does === 'remove' && this.#isLeftEmpty(piece) ? piece : [],
    );
    for (const piece of emptied) this.#draftOf(piece).text = this.#blanks[piece.path] ?? this.#draftOf(piece).text;
    for (const draft of this.#drafts.values()) draft.save();
    for (const piece of emptied) if (this.#isOurs(piece)) rmSync(piece.path, { force: true });
    for (const { path } of this.#made.toSorted((a, b) => b.path.length - a.path.length)) {
      if (!this.#drafts.has(path) && isEmptyFolder(path)) rmdirSync(path);
    }
  }

  #draftOf({ path }: Piece): Draft {
    const draft = this.#drafts.get(path) ?? new Draft(path);
    this.#drafts.set(path, draft);
    return draft;
  }

  #remove(piece: Piece): void {
    const draft = this.#draftOf(piece);
    const presence = draft.presenceOf(piece);
    if (presence === 'present') draft.remove(piece);
    if (presence !== 'absent') this.#note(presence === 'present' ? 'remove' : 'keep', piece);
  }

  #add(piece: Piece): void {
    const draft = this.#draftOf(piece);
    const presence = draft.presenceOf(piece);
    if (presence !== 'present') this.#note(presence === 'absent' ? 'add' : 'keep', piece);
    if (presence !== 'absent') return;
    for (let path = piece.path; !existsSync(path); path = dirname(path)) this.#noteMade({ path });
    if (isJson(piece)) for (const at of missingContainers(draft.text, piece)) this.#noteMade({ path: piece.path, at });
    if (draft.original !== null && BLANK.test(draft.original)) this.#blanks[piece.path] = draft.original;
    draft.add(piece);
  }

  #note(does: Change['does'], piece: Piece): void {
    this.changes.push({ does, piece });
  }

  #noteMade(made: Installed['made'][number]): void {
    if (!this.#made.some((other) => isDeepStrictEqual(other, made))) this.#made.push(made);
  }

  #isLeftEmpty(piece: Piece): boolean {
    const { text } = this.#draftOf(piece);
    return isJson(piece) ? BLANK.test(text) || text === piece.seed : text === '';
  }

  #isOurs({ kind, path }: Piece): boolean {
    return !(path in this.#blanks) && (kind === 'file' || this.#made.some((made) => made.path === path && !made.at));
  }
}

function isJson(piece: Piece): piece is PieceOf<'key' | 'item'> {
  return piece.kind === 'key' || piece.kind === 'item';
}

function isEmptyFolder(path: string): boolean {
  try {
    return readdirSync(path).length === 0;
  } catch {
    return false;
  }
}
