import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import { messageOf } from '../../goal/refusal.ts';
import { oneLine } from '../../goal/text.ts';
import type { ToolContext } from '../tool.ts';
import { takeChanges } from './changes.ts';
import { insideTree, SCOPES, type Scope, shown } from './paths.ts';
import { dropCache, placeWord, spaced, withCache } from './search-cache.ts';
import { Tree } from './tree.ts';

/** Of more matches than this, only the newest are ranked. */
const MOST_RANKED = 2000;
const MAX_TERMS = 24;
const EXCERPT_BYTES = 240;

export interface MemoryQuery {
  query: string;
  /** Default: both. */
  scope?: Scope;
  /** A folder to stay in, such as a namespace. */
  path?: string;
  /** Folders to leave out. */
  except?: readonly string[];
  limit?: number;
}

export interface MemoryHit {
  scope: Scope;
  path: string;
  /** Higher is better. A note with all the words scores 1 or more. */
  score: number;
  excerpt: string;
}

type Ranked = { path: string; score: number };

/** Notes that hold all the words come first, and then those with some, each in BM25 order. */
export async function searchMemory(context: ToolContext, { query, ...where }: MemoryQuery): Promise<MemoryHit[]> {
  const [found = []] = await rankNotes(context, [query], where);
  return found.flatMap(({ tree, path, score }) => {
    const stats = tree.stat(path);
    if (!stats) return [];
    return {
      scope: tree.scope,
      path: shown(path),
      score,
      excerpt: excerptOf(tree.textOf({ path, stats }), termsIn(query)),
    };
  });
}

/** The best notes for each of several queries. It looks the tree over once, and opens no note. */
export async function rankNotes(
  context: ToolContext,
  queries: readonly string[],
  { scope, path = '', except = [], limit = 10 }: Omit<MemoryQuery, 'query'>,
): Promise<(Ranked & { tree: Tree })[][]> {
  const [asked, place] = [queries.map(termsIn), insideTree(path)];
  const within = [
    place && ` AND places : "${placeWord(place)}"`,
    ...except.map((folder) => ` NOT places : "${placeWord(folder)}"`),
  ].join('');
  const found = asked.map((): (Ranked & { tree: Tree })[] => []);
  for (const tree of (scope ? [scope] : SCOPES).map((each) => new Tree(context, each))) {
    if (asked.flat().length === 0 || !tree.stat(place)) continue;
    const work = (cache: DatabaseSyncInstance): Ranked[][] =>
      asked.map((terms) => (terms.length > 0 ? rank(cache, terms, within, limit) : []));
    for (const [at, rows] of (await withWholeCache(tree, work)).entries())
      found[at]?.push(...rows.map((row) => ({ ...row, tree })));
  }
  return found.map((rows) => rows.sort((a, b) => b.score - a.score).slice(0, limit));
}

function termsIn(query: string): string[] {
  return [
    ...new Set(
      query
        .normalize()
        .toLowerCase()
        .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu),
    ),
  ].slice(0, MAX_TERMS);
}

async function withWholeCache<Result>(tree: Tree, work: (cache: DatabaseSyncInstance) => Result): Promise<Result> {
  try {
    return withCache(tree, await takeChanges(tree), work);
  } catch (error) {
    if (!/malformed|not a database|corrupt/.test(messageOf(error))) throw error;
    dropCache(tree);
    return withCache(tree, null, work);
  }
}

/** `within` is the end of each query, which says where to look. */
function rank(cache: DatabaseSyncInstance, terms: string[], within: string, limit: number): Ranked[] {
  const matching = (some: string[], operator: string): string =>
    `{path body} : (${some.map((term) => `"${spaced(term)}"`).join(` ${operator} `)})${within}`;
  const overflow = cache.prepare(`SELECT rowid FROM words(?) ORDER BY rowid DESC LIMIT 1 OFFSET ${MOST_RANKED}`);
  const best = cache.prepare(`SELECT path, weight / (1 + weight) AS score FROM notes JOIN (
    SELECT rowid AS id, -bm25(words, 3, 1, 0) AS weight FROM words(?) WHERE rowid > CAST(? AS INTEGER)
    ORDER BY weight DESC, id DESC LIMIT ${limit}) USING (id) ORDER BY weight DESC, id DESC`);
  const bestOf = (match: string): Ranked[] => best.all(match, overflow.get(match)?.rowid ?? 0);

  const withAll = bestOf(matching(terms, 'AND')).map(({ path, score }) => ({ path, score: score + 1 }));
  if (withAll.length >= limit || terms.length === 1) return withAll;
  // Words that are everywhere would crowd out the notes that hold a telling one.
  const telling = terms.filter((term) => !overflow.get(matching([term], 'AND')));
  const withSome = telling.length > 0 ? bestOf(matching(telling, 'OR')) : [];
  if (withAll.length + withSome.length === 0) return bestOf(matching(terms, 'OR'));
  return [...withAll, ...withSome.filter(({ path }) => !withAll.some((hit) => hit.path === path))];
}

/** The line with most of the words, from a little before the first. */
function excerptOf(text: string, terms: string[]): string {
  const stems = terms.map((term) => folded(term).slice(0, Math.max(4, term.length - 3)));
  let best = { found: 0, from: text };
  for (const line of text.normalize().split('\n')) {
    const lower = folded(line);
    const places = stems.map((stem) => lower.indexOf(stem)).filter((at) => at !== -1);
    if (places.length <= best.found) continue;
    best = { found: places.length, from: line.slice(line.lastIndexOf(' ', Math.min(...places) - 60) + 1) };
  }
  return oneLine(best.from, EXCERPT_BYTES);
}

/** As the search compares: without case or accents. */
function folded(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize();
}
