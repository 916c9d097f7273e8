import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../ledger/digest.ts';
import { fromRaw, type IndexEntry, type RawJson, toRaw } from './entry.ts';
import type { ListedFile } from './files.ts';
import { languageOf } from './languages.ts';
import { docCommentOf, titleOf } from './outline/doc-comment.ts';
import { countLineBreaks } from './outline/lines.ts';
import { symbolsOf } from './outline/parse.ts';

const MAX_PARSED_BYTES = 4 * 1024 * 1024;
const decoder = new TextDecoder();

export interface StaleFile extends ListedFile {
  path: string;
  /** Its line in the index, if it has one. */
  earlier?: RawJson;
}

/** The work that threads share. Each takes the next file by counting `taken` up. */
export interface Job {
  root: string;
  files: StaleFile[];
  taken: Int32Array;
}

/** A path and its line of the index. */
export type Described = [path: string, line: RawJson];

export async function workOn({ root, files, taken }: Job): Promise<Described[]> {
  const described: Described[] = [];
  const take = (): StaleFile | undefined => files[Atomics.add(taken, 0, 1)];
  for (let file = take(); file; file = take()) {
    const content = read(join(root, file.path));
    if (content) described.push([file.path, toRaw(await describe(file, content))]);
  }
  return described;
}

function read(path: string): Buffer | null {
  try {
    return readFileSync(path);
  } catch {
    return null; // Deleted since it was listed, or not ours to read.
  }
}

async function describe({ path, stamp, earlier }: StaleFile, content: Buffer): Promise<IndexEntry> {
  const sha256 = digestOf(content);
  if (earlier?.includes(`"sha256":"${sha256}"`)) return { ...fromRaw<IndexEntry>(earlier), stamp };
  const facts = { path, stamp, size: content.length, lines: 0, language: null, sha256, doc: '', symbols: [] };
  if (content.subarray(0, 8000).includes(0)) return facts;

  const source = decoder.decode(content).replaceAll('\r\n', '\n');
  const lines = countLineBreaks(source) + (source === '' || source.endsWith('\n') ? 0 : 1);
  const { name: language = null, grammar } = languageOf(path) ?? {};
  if (!grammar || content.length > MAX_PARSED_BYTES) {
    return { ...facts, lines, language, doc: language === 'markdown' ? titleOf(source) : '' };
  }
  const symbols = await symbolsOf(source, grammar);
  return { ...facts, lines, language, doc: docCommentOf(source, grammar, symbols[0]?.line), symbols };
}
