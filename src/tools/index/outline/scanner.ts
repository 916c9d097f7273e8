import type { Lexicon } from './lexicon.ts';
import { lineBreaksOf } from './lines.ts';

const CLOSERS: Record<string, string> = { '{': '}', '(': ')', '[': ']' };
const TEMPLATE_PART = /\\[\s\S]|`|\$\{/g;
const LOOK_BACK_CHARS = 120;
const LONG_LITERAL_CHARS = 30;
const UNMATCHED = Number.POSITIVE_INFINITY;

/** Finds where bodies end, looking at nothing but brackets and what can hide them. */
export class Scanner {
  readonly #searches = new Map<string, RegExp>();
  readonly #topLevel: RegExp;

  constructor(readonly lexicon: Lexicon) {
    const brackets = [...lexicon.hollow].map((opener) => `\\${opener}|\\${CLOSERS[opener]}`);
    const dropped = `(?<dropped>${anyOf([...lexicon.comments, ...lexicon.noise])})`;
    const block = lexicon.indented ? [`(?<block>${lexicon.indented.source})`] : [];
    this.#topLevel = this.#search([...brackets, dropped, ...block].join('|'));
  }

  hollow(source: string): string | null {
    const { hollow, keep } = this.lexicon;
    const awaited: string[] = [];
    let skeleton = '';
    let copied = 0;
    for (let at = 0, found = next(this.#topLevel, source, 0); found; found = next(this.#topLevel, source, at)) {
      const [token] = found;
      const start = found.index;
      at = start + token.length;
      const replaceWith = (before: string, after: string): void => {
        skeleton += source.slice(copied, start) + before + lineBreaksOf(source.slice(start, at)) + after;
        copied = at;
      };
      if (found.groups?.dropped) replaceWith(found.groups.kept ?? ' ', '');
      else if (hollow.includes(token)) {
        const closer = CLOSERS[token] ?? '';
        if (keep?.test(source.slice(Math.max(0, at - LOOK_BACK_CHARS), at))) awaited.push(closer);
        else {
          at = this.#afterBracket(source, at, token);
          replaceWith(token, token === '{' ? closer : `_${closer}`);
        }
      } else if (token === '`') {
        at = this.#afterTemplate(source, at);
        replaceWith(token, token);
      } else if (token.length === 1) {
        if (awaited.pop() !== token) return null;
      } else if (found.groups?.block) {
        at = this.#afterIndented(source, start);
        replaceWith(`${token}():0`, '');
      } else if (token.length > LONG_LITERAL_CHARS) {
        const quote = /^(?:"""|'''|["'](?=.*$))/.exec(token)?.[0];
        if (quote) replaceWith(quote, quote);
      }
      if (at === UNMATCHED) return null;
    }
    return awaited.length === 0 ? skeleton + source.slice(copied) : null;
  }

  #afterBracket(source: string, from: number, opener: string): number {
    const closer = CLOSERS[opener];
    const search = this.#search(`\\${opener}|\\${closer}`);
    for (let depth = 1, at = from; at !== UNMATCHED; ) {
      const token = next(search, source, at)?.[0];
      if (token === undefined) break;
      at = search.lastIndex;
      if (token === opener) depth++;
      else if (token === '`') at = this.#afterTemplate(source, at);
      else if (token === closer && --depth === 0) return at;
    }
    return UNMATCHED;
  }

  #afterTemplate(source: string, from: number): number {
    for (let at = from; at !== UNMATCHED; ) {
      const token = next(TEMPLATE_PART, source, at)?.[0];
      if (token === undefined) break;
      at = TEMPLATE_PART.lastIndex;
      if (token === '`') return at;
      if (token === '${') at = this.#afterBracket(source, at, '{');
    }
    return UNMATCHED;
  }

  #afterIndented(source: string, from: number): number {
    const indent = source.slice(source.lastIndexOf('\n', from) + 1, from).search(/\S|$/);
    const search = this.#search(`\\n(?=[ \\t]{0,${indent}}[^\\s#)\\]}])`);
    for (let found = next(search, source, from); found; found = search.exec(source)) {
      if (found[0] === '\n') return found.index;
    }
    return source.length;
  }

  /** Finds `wanted`, or else a whole comment or literal, so that nothing inside one is ever found. */
  #search(wanted: string): RegExp {
    let search = this.#searches.get(wanted);
    if (!search) {
      const { comments, literals, templates } = this.lexicon;
      search = new RegExp(`${wanted}|${anyOf([...comments, ...literals, ...(templates ? [/`/] : [])])}`, 'gm');
      this.#searches.set(wanted, search);
    }
    return search;
  }
}

function anyOf(patterns: readonly RegExp[]): string {
  return patterns.map(({ source }) => source).join('|');
}

function next(search: RegExp, source: string, from: number): RegExpExecArray | null {
  search.lastIndex = from;
  return search.exec(source);
}
