import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Language, Parser } from 'web-tree-sitter';
import type { CodeSymbol } from '../entry.ts';
import type { Grammar } from '../languages.ts';
import { symbolsIn } from './declarations.ts';
import { withoutBlankLines } from './lines.ts';
import { skeletonOf } from './skeleton.ts';

/** Recovery from syntax errors can take very long. */
const MAX_PARSE_MS = 5000;

interface Parsed {
  symbols: CodeSymbol[];
  isClean: boolean;
}

let runtime: Promise<void> | undefined;
const parsers = new Map<Grammar, Promise<Parser>>();

function wasm(name: string): Buffer {
  return readFileSync(createRequire(import.meta.url).resolve(`#grammars/${name}.wasm`));
}

async function loadParser(grammar: Grammar): Promise<Parser> {
  runtime ??= Parser.init({ wasmBinary: wasm('runtime') });
  await runtime;
  return new Parser().setLanguage(await Language.load(wasm(grammar)));
}

export async function parse(source: string, grammar: Grammar): Promise<Parsed> {
  const loading = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;
  const deadline = Date.now() + MAX_PARSE_MS;
  const tree = parser.parse(source, null, { progressCallback: () => Date.now() > deadline });
  try {
    return { symbols: tree ? symbolsIn(tree.rootNode) : [], isClean: tree?.rootNode.hasError === false };
  } catch (error) {
    if (error instanceof RangeError) return { symbols: [], isClean: false }; // Nested too deeply for the stack.
    throw error;
  } finally {
    if (tree) tree.delete();
    else parser.reset();
  }
}

export async function parseSkeleton(source: string, grammar: Grammar): Promise<Parsed | null> {
  const skeleton = skeletonOf(source, grammar);
  if (skeleton === null) return null;
  const { text, numbers } = withoutBlankLines(skeleton);
  const { symbols, isClean } = await parse(text, grammar);
  return { symbols: symbols.map((symbol) => ({ ...symbol, line: numbers[symbol.line - 1] ?? 0 })), isClean };
}

/** Parses the skeleton, and the whole source only where that does not come out clean. */
export async function symbolsOf(source: string, grammar: Grammar): Promise<CodeSymbol[]> {
  const quick = await parseSkeleton(source, grammar);
  // Macros leave errors in most C, and with the bodies there would only be more of them.
  if (quick && (quick.isClean || grammar === 'cpp')) return quick.symbols;
  const { symbols, isClean } = await parse(source, grammar);
  return isClean || !quick || symbols.length > quick.symbols.length ? symbols : quick.symbols;
}
