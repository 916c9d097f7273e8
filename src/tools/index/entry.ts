import { readable } from '../../workspace/git.ts';

export type SymbolKind =
  | 'function'
  | 'method'
  | 'class'
  | 'interface'
  | 'struct'
  | 'enum'
  | 'trait'
  | 'type'
  | 'module'
  | 'macro'
  | 'constant'
  | 'variable';

export interface CodeSymbol {
  name: string;
  kind: SymbolKind;
  line: number;
}

export interface FileFacts {
  path: string;
  /** Tells an update that the file is as it was. */
  stamp: string | null;
  size: number;
  lines: number;
  language: string | null;
  sha256: string;
  doc: string;
}

/** One line of index.jsonl. Its keys keep this order, which lets a query parse only a part. */
export interface IndexEntry extends FileFacts {
  symbols: CodeSymbol[];
}

/** JSON with one character for each byte of its UTF-8. A large index is read and searched so, without being decoded. */
export type RawJson = string;

export function toRaw(value: unknown): RawJson {
  return Buffer.from(JSON.stringify(value)).toString('latin1');
}

export function fromRaw<Value>(raw: RawJson): Value {
  return JSON.parse(/[\x80-\xff]/.test(raw) ? readable(raw) : raw);
}
