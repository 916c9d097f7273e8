const ZERO = /^0*\.?0+(?:[a-z]+|%)?$/;
const FAR_AWAY = /^-(?:\d{4,}|999)/;
const TINY = /^(?:0*\.\d+|1)p[xt]$/;

/** The value of each property in CSS declarations. */
function parse(declarations: string): Map<string, string> {
  const style = new Map<string, string>();
  for (const declaration of withoutComments(declarations).toLowerCase().split(';')) {
    const [property = '', value = ''] = declaration.split(/[:!]/);
    style.set(property.trim(), value.trim().slice(0, 40));
  }
  return style;
}

/** Whether text is too small to read, or undefined if no size is set. Layouts set 0 on a box and a real size inside. */
export function shrinks(declarations: string): boolean | undefined {
  const size = declarations && parse(declarations).get('font-size');
  if (!size || (/^(?:[\d.]+(?:em|%)|inherit)$/.test(size) && !ZERO.test(size))) return undefined;
  return ZERO.test(size) || TINY.test(size);
}

/** Whether CSS declarations keep everything in an element from being seen. */
export function hides(declarations: string): boolean {
  if (declarations === '') return false;
  const style = parse(declarations);
  const has = (value: RegExp, ...properties: string[]): boolean =>
    properties.some((property) => value.test(style.get(property) ?? ''));
  const colour = style.get('color');
  return (
    has(/^none$/, 'display') ||
    has(/^(?:hidden|collapse)$/, 'visibility') ||
    has(ZERO, 'opacity') ||
    has(FAR_AWAY, 'left', 'right', 'top', 'text-indent', 'margin-left') ||
    has(/^rect\([01]/, 'clip') ||
    (has(/^hidden$/, 'overflow') && has(ZERO, 'height', 'max-height', 'width', 'max-width')) ||
    has(/^transparent$/, 'color') ||
    (colour !== undefined &&
      colour !== 'inherit' &&
      colour === (style.get('background-color') ?? style.get('background')))
  );
}

/** The lone classes and ids that a page's own style sheets hide. Rules under a condition, such as @media, don't count. */
export function hiddenBySheets(html: string): Set<string> {
  const hidden = new Set<string>();
  for (const [, sheet = ''] of html.matchAll(/<style\b[^<>]*>([^<]*)/gi)) {
    let depth = 0;
    let selectors = '';
    for (const [, text = '', brace] of withoutComments(sheet).matchAll(/([^{}]*)([{}]|$)/g)) {
      // A statement such as @import may come before the selectors.
      if (brace === '{' && depth++ === 0) selectors = text.slice(text.lastIndexOf(';') + 1);
      if (brace !== '}' || depth === 0 || --depth > 0 || !hides(text)) continue;
      for (const selector of selectors.split(',')) hidden.add(selector.trim());
    }
  }
  return hidden;
}

function withoutComments(css: string): string {
  return css.replace(/\/\*[\s\S]*?(?:\*\/|$)/g, '');
}
