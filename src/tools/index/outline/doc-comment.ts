import { oneLine } from '../../../goal/text.ts';

const MAX_DOC_BYTES = 200;
const SEARCHED_CHARS = 12_000;

const SLASHES = /^[ \t]*\/\*[\s\S]*?\*\/|(?:^[ \t]*\/\/.*\n)+/gm;
const HASHES = /^[ru]?("""|''')[\s\S]*?\1|(?:^[ \t]*#(?!!).*\n)+/gm;
const MARKS = /^[ \t]*(?:\/\*[*!]?|\/\/[/!]?|\*(?!\/)|#+|[ru]?"""|[ru]?''')|(?:\*\/|"""|''')$|<\/?summary>/gm;
const BOILERPLATE =
  /copyright|licen[cs]e|^\W*(?:@|<reference|eslint|biome-|prettier-|go:|\+build|frozen_string_literal|(?:en)?coding|(?:type|typed|pylint|ruff|rubocop):)/i;

/** The first paragraph of the first comment above `firstSymbolLine` that is more than a licence or a tool's setting. */
export function docCommentOf(source: string, language: string, firstSymbolLine?: number): string {
  const head = `${source.slice(0, SEARCHED_CHARS).split('\n', firstSymbolLine).join('\n')}\n`;
  for (const [comment] of head.matchAll(language === 'python' || language === 'ruby' ? HASHES : SLASHES)) {
    const text = comment
      .slice(0, MAX_DOC_BYTES * 3)
      .replace(MARKS, '')
      .trim();
    const [paragraph = ''] = text.split(/\n\s*(?:\n|@)/, 1);
    if (/\p{L}/u.test(paragraph) && !BOILERPLATE.test(paragraph)) return oneLine(paragraph, MAX_DOC_BYTES);
  }
  return '';
}

/** A page's title stands for its doc comment. */
export function titleOf(markdown: string): string {
  return oneLine(/^#+ (.*)/m.exec(markdown.slice(0, SEARCHED_CHARS))?.[1] ?? '', MAX_DOC_BYTES);
}
