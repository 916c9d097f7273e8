import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { messageOf, Refusal } from '../goal/refusal.ts';
import { json } from './json.ts';
import { block, table } from './passages.ts';
import type { Format, Piece, PieceOf, Presence } from './piece.ts';

const MAX_BYTES = 4 * 1024 * 1024;
const BOM = '\ufeff';

const file: Format<PieceOf<'file'>> = {
  // git may have turned the line ends.
  presence: (text: string, piece: PieceOf<'file'>): Presence =>
    text === '' ? 'absent' : text.replaceAll('\r\n', '\n') === piece.text ? 'present' : 'other',
  add: (_: string, piece: PieceOf<'file'>): string => piece.text,
  remove: (): string => '',
};

const FORMATS: Record<Piece['kind'], Format<Piece>> = { file, key: json, item: json, table, block };

/** A settings file, changed in memory until it is saved. */
export class Draft {
  readonly path: string;
  text: string;
  /** Null where there is no file. */
  readonly original: string | null;
  readonly #bom: string;
  readonly #mode: number | undefined;

  constructor(named: string) {
    // Settings are often links into a repository of dotfiles, and must stay so.
    const path = existsSync(named) ? realpathSync.native(named) : named;
    this.path = path;
    const stats = this.#explaining(() => lstatSync(path, { throwIfNoEntry: false }));
    const whole = this.#explaining(() => {
      if (!stats) return null;
      if (!stats.isFile() || stats.size > MAX_BYTES) throw new Error('it is not a plain file of at most 4 MiB');
      return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
    });
    this.#mode = stats?.mode;
    this.#bom = whole?.startsWith(BOM) ? BOM : '';
    this.original = whole?.slice(this.#bom.length) ?? null;
    this.text = this.original ?? '';
  }

  presenceOf(piece: Piece): Presence {
    return this.#explaining(() => FORMATS[piece.kind].presence(this.text, piece));
  }

  add(piece: Piece): void {
    this.text = FORMATS[piece.kind].add(this.text, piece);
  }

  remove(piece: Piece): void {
    this.text = FORMATS[piece.kind].remove(this.text, piece);
  }

  /** In one step, so that a host never reads half of it, and with the same mode, since it may hold keys. */
  save(): void {
    if (this.text === (this.original ?? '')) return;
    const next = join(dirname(this.path), `.${randomUUID()}`);
    this.#explaining(() => {
      mkdirSync(dirname(this.path), { recursive: true });
      try {
        writeFileSync(next, this.#bom + this.text, { flag: 'wx', mode: this.#mode });
        if (this.#mode !== undefined) chmodSync(next, this.#mode);
        renameSync(next, this.path);
      } finally {
        rmSync(next, { force: true });
      }
    });
  }

  #explaining<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new Refusal('bad_input', `${this.path} can't be changed: ${messageOf(error)}.`, 'Mend it, and run again.');
    }
  }
}
