import { Parser } from 'htmlparser2';
import { hiddenBySheets, hides, shrinks } from './styles.ts';

export interface Readable {
  title: string;
  /** What a person sees. */
  text: string;
  /** Comments, and text that is styled or marked so as not to be seen. */
  hidden: string;
}

/** The parser's work for each tag grows with the depth. */
const MAX_DEPTH = 1000;
const NOT_PROSE = new Set(['script', 'style', 'svg', 'title']);
const NOT_SHOWN = new Set(['template', 'noscript', 'noembed', 'noframes', 'iframe', 'object', 'canvas', 'datalist']);
const PARAGRAPH = /^(?:p|h[1-6]|ul|ol|dl|table|pre|blockquote|section|article|header|footer|main|nav|aside|form|hr)$/;
const LINE = /^(?:div|li|tr|dt|dd|br|option|caption|figure|figcaption|summary|details|address)$/;

type Layer = 'text' | 'hidden' | 'title' | 'none';

interface Element {
  layer: Layer;
  keepsSpaces: boolean;
  isTiny: boolean;
}

/** Is told of each element that is not hidden. */
type Onlooker = (name: string, attributes: Record<string, string>) => void;

export function readable(html: string, onElement?: Onlooker): Readable {
  const parts: Record<Layer, string[]> = { text: [], hidden: [], title: [], none: [] };
  const open: Element[] = [];
  const hiddenSelectors = hiddenBySheets(html);
  const current = (): Element => open.at(-1) ?? { layer: 'text', keepsSpaces: false, isTiny: false };
  const add = (text: string): void => void parts[current().layer].push(text);

  const layerOf = (name: string, attributes: Record<string, string>, outer: Layer): Layer => {
    if (name === 'title' && outer === 'text' && parts.title.length === 0) return 'title';
    if (NOT_PROSE.has(name) || outer === 'none') return 'none';
    // A page that is hidden as a whole is waiting for its script to show it.
    if (name === 'html' || name === 'body') return outer;
    const selectors = [`#${attributes.id}`, ...(attributes.class?.split(/\s+/) ?? []).map((word) => `.${word}`)];
    const isStyledAway = hides(attributes.style ?? '') || selectors.some((selector) => hiddenSelectors.has(selector));
    return NOT_SHOWN.has(name) || 'hidden' in attributes || isStyledAway ? 'hidden' : outer;
  };

  new Parser({
    onopentag(name, attributes): void {
      if (open.length >= MAX_DEPTH) throw new Error(`its HTML is nested more than ${MAX_DEPTH} deep`);
      const outer = current();
      open.push({
        layer: layerOf(name, attributes, outer.layer),
        keepsSpaces: outer.keepsSpaces || name === 'pre',
        isTiny: shrinks(attributes.style ?? '') ?? outer.isTiny,
      });
      if (current().layer === 'text') onElement?.(name, attributes);
      if (PARAGRAPH.test(name)) add('\n\n');
      else if (name === 'br') add('\n');
      else if (LINE.test(name)) add(name === 'li' ? '\r- ' : '\r');
      else if (name === 'td' || name === 'th') add(' ');
    },
    onclosetag(name): void {
      if (PARAGRAPH.test(name)) add('\n\n');
      else if (LINE.test(name) && name !== 'br') add('\r');
      if (open.pop()?.layer === 'hidden' && current().layer !== 'hidden') parts.hidden.push('\n\n');
    },
    ontext(text): void {
      const { layer, keepsSpaces, isTiny } = current();
      const spaced = keepsSpaces ? text.replaceAll(' ', '\u00a0') : text.replace(/\s{2,}|[^\S ]/g, ' ');
      parts[isTiny && layer === 'text' ? 'hidden' : layer].push(spaced);
    },
    oncomment: (text): void => void parts.hidden.push(text, '\n\n'),
  }).end(html);
  return { title: joined(parts.title), text: joined(parts.text), hidden: joined(parts.hidden) };
}

/** `\r` asks for a new line only where there is none yet, and a no-break space stands for a space that is kept. */
function joined(parts: string[]): string {
  return parts
    .join('')
    .replace(/[ \r\n]{2,}|\r/g, (gap) => (/\n[^\n]*\n/.test(gap) ? '\n\n' : /[\r\n]/.test(gap) ? '\n' : ' '))
    .replaceAll('\u00a0', ' ')
    .trim();
}
