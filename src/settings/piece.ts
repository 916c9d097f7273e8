export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** One thing that goalseal puts into another program's settings, and can take out again. */
export type Piece = { path: string } & (
  | { kind: 'file'; text: string }
  /** A JSON key, or an item of the JSON array, at `at`. `seed` is the text of a file that has to be made for it. */
  | { kind: 'key' | 'item'; at: string[]; value: Json; seed?: string }
  /** A TOML table with plain values. */
  | { kind: 'table'; at: string[]; value: Record<string, string | boolean> }
  /** A marked passage in a Markdown file. */
  | { kind: 'block'; text: string }
);

export type PieceOf<Kind extends Piece['kind']> = Piece & { kind: Kind };

/** `other`: something else stands in its place, which is the user's to keep. */
export type Presence = 'present' | 'absent' | 'other';

/** How one kind of piece goes into a file's text. The empty text stands for no file. */
export interface Format<Own extends Piece> {
  presence(text: string, piece: Own): Presence;
  add(text: string, piece: Own): string;
  remove(text: string, piece: Own): string;
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}
