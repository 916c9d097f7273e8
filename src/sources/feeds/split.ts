/** An entry as it is written, or null for one that is not closed. */
export type Piece = string | object | null;

export interface Split {
  pieces: Piece[];
  /** A feed that holds only these entries. */
  wrap(pieces: Piece[]): string | object;
  isWhole: boolean;
}

const ROOT = /<((?:\w+:)?(?:rss|feed|RDF))(?:\s[^<>]*)?>/i;
/** Tags of entries, and the stretches in which such a tag is only text. */
const LANDMARK =
  /<!\[CDATA\[[\s\S]*?(?:\]\]>|$)|<!--[\s\S]*?(?:-->|$)|<(\/?)(?:atom:|a10:)?(?:item|entry)(?:\s[^<>]*)?>/gi;

/** Finds the entries without parsing them. A parser gives up on a whole document, and a bad entry must spoil only itself. */
export function splitFeed(text: string): Split {
  if (text.trimStart().startsWith('{')) return splitJson(text);
  const [root, name] = ROOT.exec(text) ?? [];
  if (!root || !name) throw new Error('it is not an RSS, Atom or JSON feed; for a page, use `url`');
  const pieces: Piece[] = [];
  let start: number | null = null;
  let end = 0;
  for (const { 0: tag, 1: slash, index } of text.matchAll(LANDMARK)) {
    if (slash === undefined) continue;
    end = index + tag.length;
    if (start !== null) pieces.push(slash ? text.slice(start, end) : null);
    else if (slash) pieces.push(null);
    start = slash ? null : index;
  }
  if (start !== null) pieces.push(null);
  const wrap = (some: Piece[]): string => `${root}${bodyFor(name, some.join(''))}</${name}>`;
  return { pieces, wrap, isWhole: root.endsWith('/>') || text.includes(`</${name}`, end) };
}

function bodyFor(root: string, entries: string): string {
  if (/rss$/i.test(root)) return `<channel>${entries}</channel>`;
  return /feed$/i.test(root) ? entries : `<channel><title>-</title></channel>${entries}`;
}

function splitJson(text: string): Split {
  let items: unknown;
  try {
    items = JSON.parse(text).items;
  } catch {
    throw new Error('the feed is malformed: it is not valid JSON');
  }
  if (!Array.isArray(items)) throw new Error('the feed is malformed: it has no list of `items`');
  const wrap = (some: Piece[]): object => ({ version: 'https://jsonfeed.org/version/1.1', title: '-', items: some });
  return { pieces: items, wrap, isWhole: true };
}
