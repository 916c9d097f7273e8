import { rustTokens, type Token } from './rust-tokens.ts';

/** A stretch of Rust source that is protected: a test item, or an inner attribute that can switch tests off. */
export interface RustPart {
  kind: 'tests' | 'config';
  /** Headers of the modules and impl blocks around it, outermost first. */
  scope: string[];
  /** Its first words, such as `mod tests`. */
  header: string;
  /** Its tokens, which formatting doesn't change. */
  meaning: string;
  start: number;
  end: number;
}

export interface RustOutline {
  parts: RustPart[];
  /** Where the inside of each scope begins and ends, by `scopeName`. */
  scopes: Map<string, { start: number; end: number }>;
}

const TEST_ATTRIBUTE = /^(\w+ : : )*(test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test|bench)( |$)/;
const ONLY_IN_TESTS = /^cfg \( (all \( ([^()]+ , )?)?test [,)]/;
/** A macro that would take the place of one with which tests fail. */
const STAND_IN = /^macro_rules ! (r#)?((debug_)?assert(_eq|_ne)?|panic|unreachable)( |$)/;
const SWITCH = /^(cfg |cfg_attr .*\btest\b|no_main|test_runner|reexport_test_harness_main)/;
const VISIBILITY = /^pub (\( [^)]* \) )?/;
/** Items in which braces don't mark the end. */
const ENDS_AT_SEMICOLON = /^(use|static|type|const (?!fn|unsafe|async|extern))/;

export function scopeName(scope: string[]): string {
  return scope.join(' / ');
}

function spelled(tokens: Token[]): string {
  return tokens.map(({ text }) => text).join(' ');
}

export function outlineRust(source: string): RustOutline {
  const tokens = rustTokens(source);
  const outline: RustOutline = { parts: [], scopes: new Map([['', { start: 0, end: source.length }]]) };
  const textAt = (index: number): string => tokens[index]?.text ?? '';
  const after = (index: number): number => (tokens[index]?.closedAt ?? index) + 1;

  function record(kind: RustPart['kind'], scope: string[], header: string, from: number, to: number): void {
    const own = tokens.slice(from, to);
    const meaning = spelled(own.filter(({ text }, at) => text !== ',' || !/^[)\]}]$/.test(own[at + 1]?.text ?? '')));
    const start = withDocComments(source, own[0]?.start ?? 0, tokens[from - 1]?.end ?? 0);
    outline.parts.push({ kind, scope, header, meaning, start, end: own.at(-1)?.end ?? 0 });
  }

  function readItem(scope: string[], first: number, limit: number): number {
    const attributes: string[] = [];
    let head = first;
    for (; textAt(head) === '#' && textAt(head + 1) === '['; head = after(head + 1)) {
      attributes.push(spelled(tokens.slice(head + 2, after(head + 1) - 1)));
    }
    const needsSemicolon = ENDS_AT_SEMICOLON.test(spelled(tokens.slice(head, head + 9)).replace(VISIBILITY, ''));
    let last = head;
    while (last < limit && textAt(last) !== ';' && (needsSemicolon || textAt(last) !== '{')) last = after(last);
    const next = Math.min(after(last), limit);
    const header = spelled(tokens.slice(head, last)).replace(VISIBILITY, '');
    const hasBody = textAt(last) === '{';
    const isTest =
      STAND_IN.test(header) ||
      attributes.some((attribute) => TEST_ATTRIBUTE.test(attribute) || ONLY_IN_TESTS.test(attribute)) ||
      (hasBody && /^(mod tests?|proptest !)$/.test(header) && spelled(tokens.slice(last, next)).includes('# [ test ]'));
    if (isTest) record('tests', scope, header, first, next);
    else if (hasBody && /^(mod|impl) /.test(header)) {
      const inner = [...scope, header];
      outline.scopes.set(scopeName(inner), { start: tokens[last]?.end ?? 0, end: tokens[next - 1]?.start ?? 0 });
      readScope(inner, last + 1, next - 1);
    }
    return next;
  }

  function readScope(scope: string[], from: number, limit: number): void {
    for (let at = from; at < limit; ) {
      if (textAt(at) === '#' && textAt(at + 1) === '!' && textAt(at + 2) === '[') {
        const next = after(at + 2);
        const attribute = spelled(tokens.slice(at + 3, next - 1));
        if (SWITCH.test(attribute)) record('config', scope, attribute, at, next);
        at = next;
      } else at = readItem(scope, at, limit);
    }
  }

  readScope([], 0, tokens.length);
  return outline;
}

/** A doc comment left behind by its item would not compile. */
function withDocComments(source: string, start: number, previousEnd: number): number {
  const comment = source.slice(previousEnd, start).match(/^[ \t]*(?=\/\/\/|\/\*\*)/m);
  return comment?.index === undefined ? start : previousEnd + comment.index + comment[0].length;
}
