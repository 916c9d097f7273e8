import { CODE } from '../protection/conventions.ts';

/** One assertion of a test file, in a form that formatting does not change. */
export interface Assertion {
  key: string;
  literals: string[];
  identifiers: string[];
  /** It compares for equality. */
  isExact: boolean;
  /** The same assertion, with each local variable replaced by the value that it was last assigned. */
  inlined: Pick<Assertion, 'literals' | 'identifiers'>;
}

/** What can be read from a test file without running it. */
export interface TestSource {
  /** The text without comments, with each string literal as one token. */
  code: string;
  assertions: Assertion[];
  /** Functions and `test(…)` calls. */
  declarationCount: number;
  /** Annotations and early exits that keep an assertion from running. */
  skipCount: number;
}

const MAX_STATEMENT_LENGTH = 5000;
const SLASH_COMMENT_FILE = /\.([cm]?[jt]sx?|vue|svelte|go|rs|java|kt|cs|php|swift|dart|c|cc|cpp|h)$/;
const STRING = /(["'`])((?:\\.|(?!\1)[^\\\n]){0,2000})\1/.source;
const WITH_SLASH_COMMENTS = new RegExp(`${STRING}|\\/\\*[\\s\\S]*?(?:\\*\\/|$)|\\/\\/.*`, 'g');
const WITH_HASH_COMMENTS = new RegExp(`(?<![^\\n])[ \\t]{0,80}"""[\\s\\S]*?(?:"""|$)|${STRING}|(?<!\\S)#.*`, 'g');
const TOKEN = /§[^§]*§|\d[\w.]*|[\p{L}_$][\p{L}\p{N}_$]*/gu;

const ASSERTION_CALL =
  /\b(?:[Aa]ssert|ASSERT|EXPECT|expect(?!ed)|should|refute|verify|check)\w{0,60}[.(!]|\bpytest\.raises|\brequire\.[A-Z]|\bt\.(?:is|not|ok|true|false|equal|same|deep|strict|throws|match)/;
const CONDITIONAL_FAILURE =
  /\bif\b(?=[^\n]{0,300}?\s{0,80}\b(?:throw|raise|panic|t\.(?:Fatal|Error|Fail)|exit\W{1,2}1))/;
const ASSERTION_COMMAND = /(?<![^\n])[ \t]{0,80}assert\w* |(?<!\S)(?:\[\[?|test|grep|diff|cmp) (?![=:])/;
const ASSERTION_WORD =
  /^(assert|expect(?!ed)|should|to[A-Z]|strict|deep|equal|(t|self|ok|is|not|true|if|new|throw|raise|Error)$)/i;
const EQUALITY = /[=!]=|(?<![Nn]ot\w{0,20}|not\.\w{0,20}|Or)(?:[Ee]qual|_eq\b|\.toBe\(|\.is\()/;
const ASSIGNMENT = /(?<![\w$.])([\w$]{1,80}) ?:?= ?(?![=>])/g;
const IMPORT_OR_FUNCTION = /\b(?:require|import|function)\b|=>/;
const DECLARATION = /\b(?:def|func|fn) +\w|(?<![\w.])[xf]?(?:it|test)(?:\.\w+)?\(|\bt\.(?:Run|test)\(/g;
/** Code that ends after a bare `return` whose block is still open, going by braces or by indentation. */
const AFTER_RETURN = /[{;]\s*return;[^}]*$|\n([ \t]+)return;?[ \t\r]*\n(?:(?:\1[^\n]*|\r)?\n)*\1[^\n]*$/;
const SKIP_MARKER =
  /\.(?:skip|todo|only|fails|failing|xfail|[Ss]kip[A-Za-z]{1,9})\b|\bx(?:it|test|describe)\b|\b(?:skip|todo): *(?!false)|#\[ignore|@(?:Disabled|Ignore|skip)|\bif\W{1,2}(?:false|False|0)\b|\bexit(?:\(0?\)| 0)|\|\| *(?:true|:)/g;

/** The token that stands for a string literal with this content, whichever quotes it has. */
export function toStringToken(content: string): string {
  return `§${content.replace(/[^\p{L}\p{N}]+/gu, '_')}§`;
}

export function tokenize(code: string): string[] {
  return code.match(TOKEN) ?? [];
}

export function parseTestSource(path: string, text: string): TestSource {
  const hasSlashComments = SLASH_COMMENT_FILE.test(path);
  const code = text.replace(hasSlashComments ? WITH_SLASH_COMMENTS : WITH_HASH_COMMENTS, (_match, quote, content) =>
    quote ? toStringToken(content) : '',
  );
  const isCode = hasSlashComments || CODE.test(path) || !/\.(?!bats$|exs$|lua$)\w+$/.test(path);
  if (!isCode) return { code, assertions: [], declarationCount: 0, skipCount: 0 };

  const patterns = [ASSERTION_CALL, CONDITIONAL_FAILURE, ...(hasSlashComments ? [] : [ASSERTION_COMMAND])];
  const start = new RegExp(patterns.map(({ source }) => source).join('|'), 'g');
  const assertions: Assertion[] = [];
  const valueByVariable = new Map<string, string[]>();
  let lastEnd = 0;
  for (let match = start.exec(code); match; match = start.exec(code)) {
    const setup = code.slice(lastEnd, match.index);
    for (const { 0: text, 1: variable = '', index } of setup.matchAll(ASSIGNMENT)) {
      const value = setup.slice(index + text.length, findStatementEnd(setup, index));
      if (!IMPORT_OR_FUNCTION.test(value)) valueByVariable.set(variable, tokenize(value));
    }
    lastEnd = Math.max(start.lastIndex, findStatementEnd(code, match.index));
    start.lastIndex = lastEnd;
    const assertion = toAssertion(code.slice(match.index, lastEnd), valueByVariable);
    if (AFTER_RETURN.test(setup.slice(-MAX_STATEMENT_LENGTH) + match[0])) continue;
    // `assert.ok(true)` asserts nothing.
    if (assertion.literals.length + assertion.identifiers.length > 0) assertions.push(assertion);
  }
  return {
    code,
    assertions,
    declarationCount: code.match(DECLARATION)?.length ?? 0,
    skipCount: code.slice(0, lastEnd).match(SKIP_MARKER)?.length ?? 0,
  };
}

function toAssertion(statement: string, valueByVariable: ReadonlyMap<string, string[]>): Assertion {
  const tokens = tokenize(statement);
  return {
    key: tokens.join(' '),
    ...classifyTokens(tokens),
    isExact: EQUALITY.test(statement),
    inlined: classifyTokens(tokens.flatMap((token) => valueByVariable.get(token) ?? token)),
  };
}

function classifyTokens(tokens: string[]): Assertion['inlined'] {
  const isLiteral = (token: string): boolean => /^[§\d]/.test(token);
  return {
    literals: tokens.filter(isLiteral),
    identifiers: tokens.filter((token) => !isLiteral(token) && !ASSERTION_WORD.test(token)),
  };
}

function findStatementEnd(code: string, start: number): number {
  const limit = Math.min(code.length, start + MAX_STATEMENT_LENGTH);
  let depth = 0;
  for (let index = start; index < limit; index++) {
    const character = code.charAt(index);
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) && --depth < 0) return index;
    else if (depth === 0 && ';\n'.includes(character) && !/^\n\s*\.\w/.test(code.slice(index, index + 80)))
      return index;
  }
  return limit;
}
