import { createContext, runInContext } from 'node:vm';
import type { Grammar } from '../languages.ts';
import { LEXICONS } from './lexicon.ts';
import { lineBreaksOf } from './lines.ts';
import { Scanner } from './scanner.ts';

/** Ruby has no brackets to match, but its `end` stands under the line that it closes. */
const RUBY_BLOCK =
  /^([ \t]*)((?:class << |class |def )[^\s(;]+(?![^\s(;])|[\w.:]+ (?=(?<call>.*\bdo\b))\k<call>).*\n(?:(?:\1[ \t]+\S.*|[ \t]*)\n)*\1end$/gm;

/** Text that opens comment after comment and closes none takes quadratic time. In a shorter source that is still little. */
const TIMED_FROM_CHARS = 32_000;
const MAX_SCAN_MS = 1000;
let timed: object | undefined;

const scanners = new Map<Grammar, Scanner>();

/**
 * The source without its comments and bodies, each declaration still on its line. Bodies are most of any program,
 * and finding their ends costs far less than parsing them. Null if the brackets do not match, or the scan is
 * given up.
 */
export function skeletonOf(source: string, grammar: Grammar): string | null {
  const scan = (): string | null => hollowed(source, grammar);
  try {
    if (source.length < TIMED_FROM_CHARS) return scan();
    // Nothing else can interrupt a regular expression.
    timed ??= createContext();
    return runInContext('scan()', Object.assign(timed, { scan }), { timeout: MAX_SCAN_MS });
  } catch {
    return null; // Out of time, or nested too deeply for the stack.
  }
}

function hollowed(source: string, grammar: Grammar): string | null {
  if (grammar === 'ruby') {
    return source.replace(RUBY_BLOCK, (block, indent, start) => `${indent}${start}${lineBreaksOf(block)}end`);
  }
  const scanner = scanners.get(grammar) ?? new Scanner(LEXICONS[grammar]);
  scanners.set(grammar, scanner);
  return scanner.hollow(source);
}
