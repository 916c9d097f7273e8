export interface Token {
  text: string;
  start: number;
  end: number;
  /** For an opening bracket, the index of the token that closes it. */
  closedAt?: number;
}

const TOKEN = new RegExp(
  [
    /\s+|\/\/.*|\/\*/,
    /[bc]?r(#{0,255})"(?:[\s\S]*?"\1|(?<unclosed>))/,
    /[bc]?"[^"\\]*(?:\\[\s\S][^"\\]*)*"/,
    // A quote that starts no character starts a lifetime, and is a token by itself.
    /b?'(?:[^'\\]|\\.[^']*)'/,
    /(?:r#)?[\p{XID_Continue}]+|[\s\S]/u,
  ]
    .map(({ source }) => source)
    .join('|'),
  'uy',
);
const CLOSERS = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);

function endOfBlockComment(source: string, from: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1; depth > 0; ) {
    const mark = marks.exec(source);
    if (!mark) throw new SyntaxError('A comment is never closed.');
    depth += mark[0] === '/*' ? 1 : -1;
  }
  return marks.lastIndex;
}

/** Rust source without its comments and spaces. Throws unless brackets, strings and comments all close. */
export function rustTokens(source: string): Token[] {
  const tokens: Token[] = [];
  const open: Token[] = [];
  for (let start = 0, end = 0; start < source.length; start = end) {
    TOKEN.lastIndex = start;
    const { 0: text = '', groups } = TOKEN.exec(source) ?? {};
    end = text === '/*' ? endOfBlockComment(source, start + 2) : start + text.length;
    if (/^(\s|\/[/*])/.test(text)) continue;
    if (text === '"' || groups?.unclosed !== undefined) throw new SyntaxError('A string is never closed.');
    const token = { text: text.replaceAll('\r\n', '\n'), start, end };
    if (CLOSERS.has(text)) open.push(token);
    else if (/^[)\]}]$/.test(text)) {
      const opener = open.pop();
      if (!opener || CLOSERS.get(opener.text) !== text) throw new SyntaxError(`An unmatched ${text}.`);
      opener.closedAt = tokens.length;
    }
    tokens.push(token);
  }
  if (open.length > 0) throw new SyntaxError('A bracket is never closed.');
  return tokens;
}
